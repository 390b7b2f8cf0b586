package minivm.suite.programs;

import java.awt.image.BufferedImage;
import java.io.StringReader;
import java.util.HexFormat;
import java.util.Random;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.batik.transcoder.TranscoderException;
import org.apache.batik.transcoder.TranscoderInput;
import org.apache.batik.transcoder.TranscoderOutput;
import org.apache.batik.transcoder.image.ImageTranscoder;

/**
 * Batik parses, styles and paints an SVG mosaic of curved tiles, on one thread. It has no text, so it needs no font.
 */
public final class Batik implements Program {
    private final Mosaic mosaic;
    private final String svg;
    private BufferedImage picture;

    public Batik(Settings settings) {
        System.setProperty("java.awt.headless", "true");
        mosaic = new Mosaic(settings.sized(24, 64), 1);
        Random random = new Random(2);
        int pixels = mosaic.side * Mosaic.TILE;
        StringBuilder text = new StringBuilder("""
            <svg xmlns='http://www.w3.org/2000/svg' width='%1$s' height='%1$s'><style>
            .grout { fill: #eee } g > path { stroke: black; stroke-width: 0.7; stroke-linejoin: round }
            </style>""".formatted(pixels));
        for (int row = 0; row < mosaic.side; row++) {
            for (int column = 0; column < mosaic.side; column++) {
                int x = column * Mosaic.TILE + 8, y = row * Mosaic.TILE + 8;
                text.append("<g transform='translate(" + x + " " + y + ")'>")
                        .append("<rect class='grout' x='-8' y='-8' width='16' height='16' rx='2'/>")
                        .append("<path transform='rotate(" + random.nextInt(90) + ")'")
                        .append(" d='M-6 0Q-6-6 0-6T6 0 0 6-6 0z' style='fill: #")
                        .append(HexFormat.of().toHexDigits(mosaic.colour(column, row), 6) + "'/></g>");
            }
        }
        svg = text.append("</svg>").toString();
    }

    @Override
    public void run(Workers workers) throws TranscoderException {
        new ImageTranscoder() {
            @Override
            public BufferedImage createImage(int width, int height) {
                return new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
            }

            @Override
            public void writeImage(BufferedImage image, TranscoderOutput output) {
                picture = image;
            }
        }.transcode(new TranscoderInput(new StringReader(svg)), new TranscoderOutput());
    }

    @Override
    public void check() {
        mosaic.check(picture);
        picture = null;
    }
}
