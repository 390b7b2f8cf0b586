import java.nio.ByteBuffer;

/** Records written to and read from a direct buffer. */
public class Buffers {
    public static void main(String[] args) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocateDirect(14 * 4096);
        Bench.measureBrief(() -> {
            long sum = 0;
            for (int round = 0; round < 300; round++) {
                buffer.clear();
                for (int i = 0; i < 4096; i++) buffer.putLong(i + round).putInt(i).putShort((short) round);
                for (buffer.flip(); buffer.hasRemaining(); ) sum += buffer.getLong() + buffer.getInt() + buffer.getShort();
            }
            return sum;
        });
    }
}
