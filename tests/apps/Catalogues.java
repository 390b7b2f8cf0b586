import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.*;
import javax.xml.transform.*;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

/**
 * Turns XML catalogues into HTML with Xalan on two threads: medium-lived documents and much short-lived garbage.
 * Usage: Catalogues [scale]. Transformations grow in proportion to the scale.
 */
public class Catalogues {
    static final int THREADS = 2;
    static final String STYLESHEET = """
        <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:output method="html" indent="no"/>
          <xsl:key name="shelves" match="book" use="@shelf"/>
          <xsl:template match="/catalogue">
            <html><body>
              <xsl:for-each select="book[generate-id() = generate-id(key('shelves', @shelf)[1])]">
                <xsl:sort select="@shelf" data-type="number"/>
                <h2><xsl:value-of select="concat(@shelf, ': ', format-number(sum(key('shelves', @shelf)/price), '#,##0.00'))"/></h2>
                <xsl:apply-templates select="key('shelves', @shelf)">
                  <xsl:sort select="price" data-type="number" order="descending"/>
                </xsl:apply-templates>
              </xsl:for-each>
            </body></html>
          </xsl:template>
          <xsl:template match="book">
            <p id="b{@id}">
              <xsl:number value="position()" format="I. "/>
              <xsl:call-template name="reverse"><xsl:with-param name="text" select="concat(normalize-space(title), ' ')"/></xsl:call-template>
              <xsl:if test="price &gt; 50"><b><xsl:value-of select="translate(title, 'aeiou', 'AEIOU')"/></b></xsl:if>
            </p>
          </xsl:template>
          <xsl:template name="reverse">
            <xsl:param name="text"/>
            <xsl:if test="$text">
              <xsl:call-template name="reverse"><xsl:with-param name="text" select="substring-after($text, ' ')"/></xsl:call-template>
              <i><xsl:value-of select="substring-before($text, ' ')"/></i>
            </xsl:if>
          </xsl:template>
        </xsl:stylesheet>
        """;

    static String catalogue(Random random) {
        StringBuilder xml = new StringBuilder("<catalogue>");
        for (int id = 0; id < 400; id++) {
            xml.append("<book id='").append(id).append("' shelf='").append(random.nextInt(12)).append("'><title>");
            for (int n = 2 + random.nextInt(6); n > 0; n--) xml.append(Integer.toString(random.nextInt(1 << 28), 36)).append("  ");
            xml.append("&amp; caf&#233;</title><price>").append(random.nextInt(400) / 4.0).append("</price></book>");
        }
        return xml.append("</catalogue>").toString();
    }

    static String transform(Templates templates, int seed, int documents) throws TransformerException {
        Random random = new Random(seed);
        long characters = 0, checksum = 0;
        for (int i = 0; i < documents; i++) {
            StringWriter html = new StringWriter();
            templates.newTransformer().transform(new StreamSource(new StringReader(catalogue(random))), new StreamResult(html));
            characters += html.getBuffer().length();
            checksum = checksum * 31 + html.toString().hashCode();
        }
        return characters + " characters, checksum " + Long.toHexString(checksum);
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        java.util.Locale.setDefault(java.util.Locale.US);
        TransformerFactory factory = TransformerFactory.newInstance();
        System.out.println(factory.getClass().getName());
        Templates templates = factory.newTemplates(new StreamSource(new StringReader(STYLESHEET)));
        try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
            List<Future<String>> results = new ArrayList<>();
            for (int t = 0; t < THREADS; t++) {
                int seed = t;
                results.add(pool.submit(() -> transform(templates, seed, 60 * scale)));
            }
            for (Future<String> result : results) System.out.println(result.get());
        }
    }
}
