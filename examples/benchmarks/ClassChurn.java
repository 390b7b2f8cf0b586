import java.io.InputStream;
import java.util.function.IntUnaryOperator;

/** Defines classes, each in a loader of its own, runs them and drops them. Argument: how many (200,000). */
public class ClassChurn {
    public static class Payload implements IntUnaryOperator {
        private static final int[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};

        public Payload() {}

        @Override
        public int applyAsInt(int rounds) {
            int sum = "payload".length();
            for (int i = 0; i < rounds; i++) sum += TABLE[i % TABLE.length];
            return sum;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        int count = Bench.argument(args, 0, 200_000);
        byte[] bytes;
        try (InputStream in = ClassChurn.class.getResourceAsStream("ClassChurn$Payload.class")) {
            bytes = in.readAllBytes();
        }
        long checksum = 0;
        for (int i = 0; i < count; i++) {
            IntUnaryOperator payload = (IntUnaryOperator) new Loader().define(bytes).getConstructor().newInstance();
            checksum += payload.applyAsInt(i % 1_000 == 0 ? 1_000_000 : 10); // now and then one gets compiled
        }
        Bench.metric("rss_end_mb", Bench.statusMegabytes("VmRSS"));
        Bench.metric("peak_rss_mb", Bench.statusMegabytes("VmHWM"));
        System.out.println("checksum " + checksum);
    }
}
