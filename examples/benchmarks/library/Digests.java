import java.security.MessageDigest;

/** SHA-256 of blocks. */
public class Digests {
    public static void main(String[] args) throws Exception {
        byte[] block = Bench.bytes(1 << 16);
        Bench.measureBrief(() -> {
            long sum = 0;
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (int i = 0; i < 150; i++) digest.update(block);
            sum += digest.digest()[0];
            return sum;
        });
    }
}
