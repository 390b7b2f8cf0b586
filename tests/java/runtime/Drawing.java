import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorConvertOp;
import java.awt.image.ConvolveOp;
import java.awt.image.Kernel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;

/** Java 2D and ImageIO with no screen. Each step is in another of the JDK's native libraries. */
public class Drawing {
    static String shade(BufferedImage image, int x) {
        return (image.getRGB(x, 8) & 0xff) > 128 ? "light" : "dark";
    }

    static void show(String what, BufferedImage image) {
        System.out.println(what + ": " + shade(image, 8) + ", " + shade(image, 30));
    }

    public static void main(String[] args) throws IOException {
        BufferedImage image = new BufferedImage(32, 16, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setPaint(new GradientPaint(0, 0, Color.WHITE, 32, 0, Color.CYAN));
        graphics.fillOval(0, 0, 16, 16);
        show("drawn", image);
        show("blurred", new ConvolveOp(new Kernel(2, 1, new float[] {0.5f, 0.5f})).filter(image, null));
        show("grey", new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null));
        for (String format : new String[] {"png", "jpg"}) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(image, format, file);
            show(format, ImageIO.read(new ByteArrayInputStream(file.toByteArray())));
        }
    }
}
