package minivm.suite.programs;

import java.awt.image.BufferedImage;
import java.util.Random;
import minivm.suite.Program;

/** A square grid of tiles with seeded colours. However a renderer smooths edges, a tile's middle has its colour. */
final class Mosaic {
    static final int TILE = 16;

    final int side;
    private final int[] colours;

    Mosaic(int side, int seed) {
        this.side = side;
        colours = new Random(seed).ints(side * side, 0, 1 << 24).toArray();
    }

    int colour(int column, int row) {
        return colours[row * side + column];
    }

    void check(BufferedImage image) {
        Program.expectEqual("the picture's width", side * TILE, image.getWidth());
        for (int row = 0; row < side; row++) {
            for (int column = 0; column < side; column++) {
                int found = image.getRGB(column * TILE + TILE / 2, row * TILE + TILE / 2) & 0xffffff;
                Program.expectEqual("a tile's colour", colour(column, row), found);
            }
        }
    }
}
