package minivm.suite.programs;

import java.awt.Color;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.rendering.PDFRenderer;

/** PDFBox writes documents of mosaics, reads each back and paints its pages. They have no text, so it needs no font. */
public final class Pdfbox implements Program {
    private static final int PAGES = 3, SIDE = 16;

    private final int documents;

    public Pdfbox(Settings settings) {
        System.setProperty("java.awt.headless", "true");
        documents = settings.sized(6, 40);
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.share(documents, (worker, number) -> {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (PDDocument document = new PDDocument()) {
                for (int page = 0; page < PAGES; page++) draw(document, new Mosaic(SIDE, number * PAGES + page));
                document.save(file);
            }
            try (PDDocument document = PDDocument.load(file.toByteArray())) {
                PDFRenderer renderer = new PDFRenderer(document);
                for (int page = 0; page < PAGES; page++) {
                    new Mosaic(SIDE, number * PAGES + page).check(renderer.renderImage(page));
                }
            }
        });
    }

    private static void draw(PDDocument document, Mosaic mosaic) throws IOException {
        PDPage page = new PDPage(new PDRectangle(SIDE * Mosaic.TILE, SIDE * Mosaic.TILE));
        document.addPage(page);
        try (PDPageContentStream content = new PDPageContentStream(document, page)) {
            for (int row = 0; row < SIDE; row++) {
                for (int column = 0; column < SIDE; column++) {
                    float x = column * Mosaic.TILE + 8, y = (SIDE - row) * Mosaic.TILE - 8;
                    content.setNonStrokingColor(new Color(mosaic.colour(column, row)));
                    content.moveTo(x - 7, y);
                    content.curveTo(x - 7, y + 9, x + 7, y + 9, x + 7, y);
                    content.curveTo(x + 7, y - 9, x - 7, y - 9, x - 7, y);
                    content.closeAndFillAndStroke();
                }
            }
        }
    }

    /** Each page was checked as it was painted, since keeping them would be most of the live heap. */
    @Override
    public void check() {}
}
