package minivm.suite.programs;

import com.google.zxing.BarcodeFormat;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.DecodeHintType;
import com.google.zxing.MultiFormatReader;
import com.google.zxing.MultiFormatWriter;
import com.google.zxing.PlanarYUVLuminanceSource;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.HybridBinarizer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;

/** ZXing prints messages as barcodes of four kinds, and scans each back without being told its kind. */
public final class Zxing implements Program {
    private static final List<BarcodeFormat> FORMATS =
            List.of(BarcodeFormat.QR_CODE, BarcodeFormat.DATA_MATRIX, BarcodeFormat.AZTEC, BarcodeFormat.PDF_417);
    private static final Map<DecodeHintType, Object> HINTS =
            Map.of(DecodeHintType.POSSIBLE_FORMATS, FORMATS, DecodeHintType.PURE_BARCODE, true);
    private static final int SCALE = 3, MARGIN = 16;

    private final String[] messages, scanned;

    public Zxing(Settings settings) {
        Random random = new Random(1);
        messages = new String[settings.sized(200, 1600)];
        Arrays.setAll(messages, i -> Words.sentence(random, 10 + random.nextInt(30)));
        scanned = new String[messages.length];
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.share(messages.length, (worker, i) -> {
            BinaryBitmap picture = print(messages[i], FORMATS.get(i % FORMATS.size()));
            scanned[i] = new MultiFormatReader().decode(picture, HINTS).getText();
        });
    }

    private static BinaryBitmap print(String message, BarcodeFormat format) throws WriterException {
        BitMatrix code = new MultiFormatWriter().encode(message, format, 0, 0);
        int width = code.getWidth() * SCALE + 2 * MARGIN, height = code.getHeight() * SCALE + 2 * MARGIN;
        byte[] paper = new byte[width * height];
        Arrays.fill(paper, (byte) 0xff);
        for (int y = 0; y < code.getHeight() * SCALE; y++) {
            for (int x = 0; x < code.getWidth() * SCALE; x++) {
                if (code.get(x / SCALE, y / SCALE)) paper[(y + MARGIN) * width + x + MARGIN] = 0;
            }
        }
        return new BinaryBitmap(
                new HybridBinarizer(new PlanarYUVLuminanceSource(paper, width, height, 0, 0, width, height, false)));
    }

    @Override
    public void check() {
        for (int i = 0; i < messages.length; i++) Program.expectEqual("a barcode's text", messages[i], scanned[i]);
        Arrays.fill(scanned, null);
    }
}
