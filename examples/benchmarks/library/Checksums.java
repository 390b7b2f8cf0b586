import java.util.zip.*;

/** CRC-32C of blocks, and CRC-32 of short records. */
public class Checksums {
    public static void main(String[] args) throws Exception {
        byte[] block = Bench.bytes(1 << 16);
        Bench.measureBrief(() -> {
            long sum = 0;
            Checksum blocks = new CRC32C(), records = new CRC32();
            for (int i = 0; i < 500; i++) blocks.update(block);
            for (int i = 0; i < 200_000; i++) records.update(block, i & 1023, 16);
            sum += blocks.getValue() + records.getValue();
            return sum;
        });
    }
}
