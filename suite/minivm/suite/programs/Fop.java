package minivm.suite.programs;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;
import javax.xml.parsers.SAXParserFactory;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.fop.apps.FopFactory;
import org.xml.sax.InputSource;
import org.xml.sax.helpers.DefaultHandler;

/**
 * FOP lays out a book of paragraphs and tables as a PDF, on one thread. The pages must show the book's letters, in
 * order. It uses a standard font, whose metrics are in FOP's jar.
 */
public final class Fop implements Program {
    private static final Pattern PAGE_CONTENT =
            Pattern.compile("<<\\s*/Length \\d+ 0 R\\s*/Filter /FlateDecode\\s*>>\\s*stream\\s+");
    private static final Pattern SHOWN_TEXT = Pattern.compile("\\(([a-z ]+)\\)");
    private static final int SECTIONS = 6, ROWS = 4, COLUMNS = 3;

    private final FopFactory factory;
    private final Random random = new Random(1);
    private final StringBuilder letters = new StringBuilder();
    private final String book;
    private ByteArrayOutputStream pdf;

    public Fop(Settings settings) {
        Logger.getLogger("").setLevel(Level.WARNING);
        factory = FopFactory.newInstance(URI.create("file:/"));
        StringBuilder fo = new StringBuilder("""
            <root xmlns="http://www.w3.org/1999/XSL/Format" font-family="Helvetica"><layout-master-set>
            <simple-page-master master-name="a4" page-width="210mm" page-height="297mm" margin="20mm">
            <region-body/></simple-page-master>
            </layout-master-set>""");
        for (int chapter = settings.sized(4, 28); chapter > 0; chapter--) {
            fo.append("<page-sequence master-reference='a4'><flow flow-name='xsl-region-body'>");
            for (int section = 0; section < SECTIONS; section++) appendSection(fo);
            fo.append("</flow></page-sequence>");
        }
        book = fo.append("</root>").toString();
    }

    private void appendSection(StringBuilder fo) {
        fo.append("<block font-size='16pt' font-weight='bold' keep-with-next='always'>" + words(3) + "</block>");
        for (int paragraph = 0; paragraph < 3; paragraph++) {
            fo.append("<block text-align='justify' space-after='6pt'>" + words(40) + " <inline font-style='italic'>"
                    + words(5) + "</inline> " + words(40) + "</block>");
        }
        fo.append("<table table-layout='fixed' width='100%'>" + "<table-column column-width='50mm'/>".repeat(COLUMNS)
                + "<table-body>");
        for (int row = 0; row < ROWS; row++) {
            fo.append("<table-row>");
            for (int column = 0; column < COLUMNS; column++) {
                fo.append("<table-cell border='thin solid black'><block>" + words(2) + "</block></table-cell>");
            }
            fo.append("</table-row>");
        }
        fo.append("</table-body></table>");
    }

    private String words(int count) {
        String words = Words.sentence(random, count);
        letters.append(words.replace(" ", ""));
        return words;
    }

    @Override
    public void run(Workers workers) throws Exception {
        pdf = new ByteArrayOutputStream();
        DefaultHandler layout = factory.newFop("application/pdf", pdf).getDefaultHandler();
        SAXParserFactory.newDefaultNSInstance().newSAXParser().parse(new InputSource(new StringReader(book)), layout);
    }

    @Override
    public void check() throws IOException {
        StringBuilder shown = new StringBuilder();
        byte[] bytes = pdf.toByteArray();
        for (Matcher page = PAGE_CONTENT.matcher(pdf.toString(StandardCharsets.ISO_8859_1)); page.find(); ) {
            try (InputStream content =
                    new InflaterInputStream(new ByteArrayInputStream(bytes, page.end(), bytes.length))) {
                SHOWN_TEXT.matcher(new String(content.readAllBytes(), StandardCharsets.ISO_8859_1)).results()
                        .forEach(text -> shown.append(text.group(1).replace(" ", "")));
            }
        }
        Program.expect(letters.compareTo(shown) == 0, "the pages to show the book's letters");
        pdf = null;
    }
}
