package minivm.suite.programs;

import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerException;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import minivm.suite.Program;
import minivm.suite.Resources;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.xalan.processor.TransformerFactoryImpl;

/** Xalan turns XML catalogues into pages with inputs/catalogue.xsl. Each must be the page that plain Java makes. */
public final class Xalan implements Program {
    private static final int CATALOGUES = 8, BOOKS = 400, SHELVES = 12;

    private record Book(int id, int shelf, String title, int price) {}

    private final Templates stylesheet;
    private final String[] catalogues = new String[CATALOGUES];
    private final int[] expectedHashes = new int[CATALOGUES];
    private final int[] hashes;

    public Xalan(Settings settings) throws TransformerException {
        stylesheet = new TransformerFactoryImpl()
                .newTemplates(new StreamSource(new StringReader(Resources.read("inputs/catalogue.xsl"))));
        Random random = new Random(1);
        for (int i = 0; i < CATALOGUES; i++) {
            List<Book> books = new ArrayList<>();
            for (int id = 0; id < BOOKS; id++) {
                books.add(new Book(id, random.nextInt(SHELVES), Words.sentence(random, 2 + random.nextInt(6)),
                        random.nextInt(100)));
            }
            catalogues[i] = xml(books);
            expectedHashes[i] = page(books).hashCode();
        }
        hashes = new int[settings.sized(24, 160)];
    }

    private static String xml(List<Book> books) {
        StringBuilder xml = new StringBuilder("<catalogue>");
        for (Book book : books) {
            xml.append("<book id='" + book.id + "' shelf='" + book.shelf + "'><title>" + book.title + "</title><price>"
                    + book.price + "</price></book>");
        }
        return xml.append("</catalogue>").toString();
    }

    private static String page(List<Book> books) {
        StringBuilder page = new StringBuilder("<body>");
        for (int i = 0; i < SHELVES; i++) {
            int number = i;
            List<Book> shelf = books.stream().filter(book -> book.shelf == number)
                    .sorted(Comparator.comparing(book -> -book.price)).toList();
            page.append("<h2>" + number + ": " + shelf.stream().mapToInt(Book::price).sum() + "</h2>");
            for (Book book : shelf) {
                page.append("<p id=\"b" + book.id + "\">");
                for (String word : List.of(book.title.split(" ")).reversed()) page.append("<i>" + word + "</i>");
                if (book.price > 50) page.append("<b>" + book.title.replace(' ', '-') + "</b>");
                page.append("</p>");
            }
        }
        return page.append("</body>").toString();
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.share(hashes.length, (worker, i) -> {
            StringWriter page = new StringWriter();
            stylesheet.newTransformer()
                    .transform(new StreamSource(new StringReader(catalogues[i % CATALOGUES])), new StreamResult(page));
            hashes[i] = page.toString().hashCode();
        });
    }

    @Override
    public void check() {
        for (int i = 0; i < hashes.length; i++) {
            Program.expectEqual("a page's hash", expectedHashes[i % CATALOGUES], hashes[i]);
        }
        Arrays.fill(hashes, 0);
    }
}
