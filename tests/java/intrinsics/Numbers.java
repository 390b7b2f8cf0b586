import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The shortcuts for sorting, big integers, bits and powers give what the library's own code gives. */
public class Numbers {
    static void sort(Trial trial, int length) {
        double[] odd = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        // Nearly all different, which takes two pivots, and few different, which takes one.
        for (int shift : length == Trial.LONG / 4 ? new int[] {0} : new int[] {0, 61}) {
            long[] longs = new long[length];
            int[] ints = new int[length];
            double[] doubles = new double[length];
            float[] floats = new float[length];
            for (int i = 0; i < length; i++) {
                longs[i] = i % 29 == 0 ? Long.MAX_VALUE : trial.random.nextLong() >> shift;
                ints[i] = (int) longs[i] ^ (i % 29 == 0 ? Integer.MIN_VALUE : 0);
                floats[i] = (float) (doubles[i] = i % 11 == 0 ? odd[i % 5] : longs[i]);
            }
            int start = trial.place(Math.min(length, 2));
            Arrays.sort(longs, start, length);
            Arrays.sort(ints, 0, length - start);
            Arrays.sort(doubles);
            Arrays.sort(floats);
            for (int i = 0; i < length; i++)
                trial.note(longs[i] + 3L * ints[i] + 5 * Double.doubleToLongBits(doubles[i]) + 7L * Float.floatToIntBits(floats[i]));
        }
    }

    /** At times all ones, which carries the furthest. */
    static BigInteger number(Trial trial, int digits) {
        int bits = 32 * digits;
        return trial.place(3) == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE) : new BigInteger(bits, trial.random);
    }

    static void multiply(Trial trial, int digits) {
        BigInteger a = number(trial, digits);
        trial.note(a.multiply(number(trial, 2 + trial.place(77))).toByteArray());
        trial.note(a.multiply(a).toByteArray());
    }

    static void modularPower(Trial trial, int digits) {
        BigInteger modulus = number(trial, digits).shiftRight(trial.place(2) * 7).setBit(0);
        trial.note(number(trial, digits).modPow(new BigInteger(24, trial.random), modulus).toByteArray());
    }

    static void bits(Trial trial, int unused) {
        long bits = trial.random.nextLong(), mask = trial.random.nextLong();
        trial.note(Long.compress(bits, mask) + 3 * Long.expand(bits, mask));
        trial.note(Integer.compress((int) bits, (int) mask) + 3L * Integer.expand((int) bits, (int) mask));
    }

    /** Both are within one unit in the last place of the truth, and the special cases are exact. */
    static void checkClose(double value, double strict, String what) {
        boolean isSpecial = strict == 0 || !Double.isFinite(strict);
        if (isSpecial ? Double.compare(value, strict) != 0 : !(Math.abs(value - strict) <= Math.ulp(strict)))
            throw new AssertionError(what + " is " + value + ", not " + strict);
    }

    static void powers(Trial trial, int unused) {
        double[] values = {Double.NaN, 0.0, -0.0, 1, -1, 2, -3, 0.5, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
            trial.random.nextDouble(), 30 * trial.random.nextGaussian()};
        for (double a : values) {
            checkClose(Math.exp(a), StrictMath.exp(a), "exp");
            checkClose(Math.log(a), StrictMath.log(a), "log");
            for (double angle : new double[] {a, a * 1e22}) {
                checkClose(Math.sin(angle), StrictMath.sin(angle), "sin");
                checkClose(Math.cos(angle), StrictMath.cos(angle), "cos");
                checkClose(Math.tan(angle), StrictMath.tan(angle), "tan");
            }
            for (double b : values) checkClose(Math.pow(a, b), StrictMath.pow(a, b), "pow");
        }
        trial.note((long) Math.pow(3, trial.place(30)));
    }

    public static void main(String[] args) throws Exception {
        Trial.run("sort", IntStream.concat(IntStream.range(0, 140), IntStream.of(255, 256, 257, 1000, 5000, Trial.LONG / 4)).toArray(),
                Numbers::sort);
        Trial.run("multiply", IntStream.concat(IntStream.range(1, 130), IntStream.of(257, 5001)).toArray(), Numbers::multiply);
        Trial.run("modular power", IntStream.concat(IntStream.range(1, 40), IntStream.of(64, 257, 512, 514)).toArray(), Numbers::modularPower);
        Trial.run("bits", Numbers::bits);
        Trial.run("powers", Numbers::powers);
    }
}
