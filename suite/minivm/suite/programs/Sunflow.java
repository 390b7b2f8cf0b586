package minivm.suite.programs;

import java.util.Random;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.sunflow.SunflowAPI;
import org.sunflow.core.Display;
import org.sunflow.image.Color;
import org.sunflow.math.Matrix4;
import org.sunflow.math.Point3;
import org.sunflow.math.Vector3;
import org.sunflow.system.UI;

/**
 * Sunflow traces rays, with bounced light, through a grid of balls before a grey wall. Each ball reflects only red,
 * green or blue, so the pixel where we project its centre must have that colour and no other.
 */
public final class Sunflow implements Program {
    private static final int SIDE = 8;
    /** With a field of view of 90 degrees, the picture is twice as wide as this in the plane of the balls. */
    private static final float DISTANCE = 5;

    private final int pixels, threads;
    private final int[] channels = new Random(1).ints(SIDE * SIDE, 0, 3).toArray();
    private Color[] picture;

    public Sunflow(Settings settings) {
        UI.set(null);
        pixels = settings.sized(80, 256);
        threads = settings.threads();
    }

    private static float position(int place) {
        return place - (SIDE - 1) / 2f;
    }

    @Override
    public void run(Workers workers) {
        SunflowAPI scene = new SunflowAPI();
        scene.parameter("transform", Matrix4.translation(0, 0, DISTANCE));
        scene.parameter("fov", 90f);
        scene.parameter("aspect", 1f);
        scene.camera("eye", "pinhole");
        scene.parameter("center", new Point3(1, 2, DISTANCE));
        scene.parameter("power", null, 400f, 400f, 400f);
        scene.light("lamp", "point");
        addShapes(scene);

        scene.parameter("camera", "eye");
        scene.parameter("resolutionX", pixels);
        scene.parameter("resolutionY", pixels);
        scene.parameter("threads", threads);
        scene.parameter("threads.lowPriority", false);
        scene.parameter("bucket.size", 16);
        scene.parameter("aa.min", 0);
        scene.parameter("aa.max", 0);
        scene.parameter("depths.diffuse", 2);
        scene.parameter("gi.engine", "path");
        scene.parameter("gi.path.samples", 32);
        scene.options(SunflowAPI.DEFAULT_OPTIONS);
        picture = new Color[pixels * pixels];
        scene.render(SunflowAPI.DEFAULT_OPTIONS, new Film());
    }

    private void addShapes(SunflowAPI scene) {
        for (int channel = 0; channel < 3; channel++) {
            float[] colour = new float[3];
            colour[channel] = 0.8f;
            scene.parameter("diffuse", null, colour);
            scene.shader("paint" + channel, "diffuse");
        }
        scene.geometry("ball", "sphere");
        for (int i = 0; i < channels.length; i++) {
            scene.parameter("transform",
                    Matrix4.translation(position(i % SIDE), position(i / SIDE), 0).multiply(Matrix4.scale(0.4f)));
            scene.parameter("shaders", "paint" + channels[i]);
            scene.instance("ball" + i, "ball");
        }
        scene.parameter("diffuse", null, 0.6f, 0.6f, 0.6f);
        scene.shader("plaster", "diffuse");
        scene.parameter("center", new Point3(0, 0, -1));
        scene.parameter("normal", new Vector3(0, 0, 1));
        scene.geometry("plane", "plane");
        scene.parameter("shaders", "plaster");
        scene.instance("wall", "plane");
    }

    @Override
    public void check() {
        for (int i = 0; i < channels.length; i++) {
            int x = (int) ((1 + position(i % SIDE) / DISTANCE) * pixels / 2);
            int y = (int) ((1 - position(i / SIDE) / DISTANCE) * pixels / 2);
            float[] colour = picture[y * pixels + x].getRGB();
            for (int channel = 0; channel < 3; channel++) {
                Program.expectEqual("whether a ball shows a colour", channel == channels[i], colour[channel] > 0);
            }
        }
        for (Color pixel : picture) Program.expect(pixel != null && !pixel.isNan(), "every pixel to be traced");
        picture = null;
    }

    private final class Film implements Display {
        @Override
        public void imageUpdate(int x, int y, int width, int height, Color[] bucket, float[] alpha) {
            for (int row = 0; row < height; row++) {
                System.arraycopy(bucket, row * width, picture, (y + row) * pixels + x, width);
            }
        }

        @Override
        public void imageBegin(int width, int height, int bucketSize) {}

        @Override
        public void imagePrepare(int x, int y, int width, int height, int thread) {}

        @Override
        public void imageFill(int x, int y, int width, int height, Color colour, float alpha) {}

        @Override
        public void imageEnd() {}
    }
}
