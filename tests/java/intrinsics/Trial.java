import java.util.Random;
import java.util.stream.IntStream;

/** Runs a job on random inputs of many lengths, and prints a fingerprint of the results that uses no intrinsic. */
final class Trial {
    interface Job { void run(Trial trial, int length) throws Exception; }

    /** Every short length, those around each multiple of a batch of vectors, and one that is done in pieces. */
    static final int[] LENGTHS = IntStream.concat(IntStream.range(0, 70),
            IntStream.of(96, 128, 192, 256, 384, 512, 768, 1024, 2048, 2560, 5552).flatMap(n -> IntStream.of(n - 1, n, n + 1, n + 17)))
            .toArray();
    static final int LONG = 140_017;

    final Random random = new Random(1);
    private long fingerprint;

    static void run(String name, Job job) throws Exception {
        run(name, IntStream.concat(IntStream.of(LENGTHS), IntStream.of(LONG)).toArray(), job);
    }

    static void run(String name, int[] lengths, Job job) throws Exception {
        Trial trial = new Trial();
        for (int length : lengths) job.run(trial, length);
        System.out.println(name + " " + Long.toHexString(trial.fingerprint));
    }

    void note(long value) { fingerprint = Long.rotateLeft(fingerprint, 5) * 0x9e3779b97f4a7c15L + value; }

    void note(boolean value) { note(value ? 1 : 2); }

    void note(byte[] values) {
        long sum = values.length;
        for (byte value : values) sum = sum * 1_000_003 + value;
        note(sum);
    }

    void note(String text) {
        long sum = text.length();
        for (int i = 0; i < text.length(); i++) sum = sum * 1_000_003 + text.charAt(i);
        note(sum);
    }

    byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        long state = random.nextLong();
        for (int i = 0; i < length; i++) bytes[i] = (byte) ((state = state * 6364136223846793005L + 1) >>> 56);
        return bytes;
    }

    /** From 0 to the length itself. */
    int place(int length) { return random.nextInt(length + 1); }
}
