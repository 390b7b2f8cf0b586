import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.StringReader;
import java.util.Arrays;
import java.util.logging.LogManager;
import javax.imageio.ImageIO;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.batik.transcoder.TranscoderInput;
import org.apache.batik.transcoder.TranscoderOutput;
import org.apache.batik.transcoder.image.PNGTranscoder;
import org.apache.fop.apps.FopFactory;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;

/** FOP makes a PDF, PDFBox renders it, and Batik makes a PNG. With an argument, it prints digests of the pixels too. */
public class Documents {
    static final String PAGE = """
        <root xmlns="http://www.w3.org/1999/XSL/Format">
          <layout-master-set>
            <simple-page-master master-name="card" page-width="200pt" page-height="50pt"><region-body/></simple-page-master>
          </layout-master-set>
          <page-sequence master-reference="card">
            <flow flow-name="xsl-region-body"><block font-size="20pt">Collected works</block></flow>
          </page-sequence>
        </root>""";
    static final String PICTURE = """
        <svg xmlns="http://www.w3.org/2000/svg" width="120" height="40">
          <rect width="120" height="40" fill="white"/><text x="5" y="28" font-size="24">Heap</text>
        </svg>""";

    static void describe(String name, BufferedImage image, boolean exactly) {
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        long dark = Arrays.stream(pixels).filter(pixel -> (pixel & 0xff) < 128).count();
        System.out.println(name + ": " + image.getWidth() + " by " + image.getHeight() + ", with lettering: "
            + (dark > 50 && dark < pixels.length / 4) + (exactly ? ", digest " + Arrays.hashCode(pixels) : ""));
    }

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        ByteArrayOutputStream pdf = new ByteArrayOutputStream();
        SAXResult fop = new SAXResult(FopFactory.newInstance(new File(".").toURI()).newFop("application/pdf", pdf).getDefaultHandler());
        TransformerFactory.newDefaultInstance().newTransformer().transform(new StreamSource(new StringReader(PAGE)), fop);
        try (PDDocument document = PDDocument.load(pdf.toByteArray())) {
            System.out.println(new PDFTextStripper().getText(document).strip());
            describe("page", new PDFRenderer(document).renderImage(0), args.length > 0);
        }

        ByteArrayOutputStream png = new ByteArrayOutputStream();
        new PNGTranscoder().transcode(new TranscoderInput(new StringReader(PICTURE)), new TranscoderOutput(png));
        describe("picture", ImageIO.read(new ByteArrayInputStream(png.toByteArray())), args.length > 0);
    }
}
