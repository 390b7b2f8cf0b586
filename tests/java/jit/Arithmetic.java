import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Every pair of awkward operands, over and over: the last round, compiled, must agree with the first. */
public class Arithmetic {
    static final long[] WHOLE = {0, 1, -1, 2, 31, 32, 63, 64, -65, 0x80, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REAL = {0.0, -0.0, 0.5, -1.5, 2.5, 3e9, -3e9, 1e19, -1e19, 1e300, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
    static final int ROUNDS = 100;

    public static void main(String[] args) {
        whole("int division", (a, b) -> (int) b == 0 ? 0 : (int) a / (int) b * 31L + (int) a % (int) b);
        whole("long division", (a, b) -> b == 0 ? 0 : a / b * 31 + a % b);
        whole("int shifts", (a, b) -> mix((int) a << b, (int) a >> b, (int) a >>> b));
        whole("long shifts", (a, b) -> mix(a << b, a >> b, a >>> b));
        whole("narrowing", (a, b) -> mix((byte) (a + b), (char) (a - b), (short) (a * b)));
        whole("to real", (a, b) -> mix(Float.floatToRawIntBits(a), Double.doubleToRawLongBits(b), Long.compare(a, b)));
        whole("int bits", (a, b) -> mix(Integer.numberOfLeadingZeros((int) a), Integer.numberOfTrailingZeros((int) b), Integer.reverseBytes((int) a) + Integer.bitCount((int) b)));
        whole("long bits", (a, b) -> mix(Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(b), Long.reverseBytes(a) + Long.bitCount(b)));
        whole("products", (a, b) -> mix(Math.multiplyHigh(a, b), Math.unsignedMultiplyHigh(a, b), -a));
        whole("exact product", (a, b) -> {
            try {
                return Math.multiplyExact(a, b) + Math.multiplyExact(b, (int) a);
            } catch (ArithmeticException overflow) {
                return 13;
            }
        });
        whole("extremes", (a, b) -> mix(Math.min(a, b), Math.max((int) a, (int) b), Math.abs(a) + Math.abs((int) b)));

        real("double remainder", (a, b) -> a % b);
        real("float remainder", (a, b) -> (float) a % (float) b);
        real("quotient", (a, b) -> -a / b);
        real("unfused", (a, b) -> a * 0.1 + b);
        real("fused", (a, b) -> Math.fma(a, 0.1, b));
        real("to whole", (a, b) -> mix((int) a, (long) b, (int) (float) a + (long) (float) b) % 1_000_003);
        real("to whole in a loop", (a, b) -> convertAll(new double[] {a, b, 0x1p31, -0x1p31, 0x1p63, -0x1p63, 0x1p31 - 0.5}) % 1_000_003);
        real("comparisons", (a, b) -> (a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a > b ? 4 : 0) + (!(a >= b) ? 8 : 0) + (a == b ? 16 : 0) + ((float) a != (float) b ? 32 : 0));
        real("min", (a, b) -> Math.min(a, b));
        real("max", (a, b) -> Math.max((float) a, (float) b));
        real("floor", (a, b) -> Math.floor(a) * Math.abs(b));
        real("ceil", (a, b) -> Math.ceil(a / b));
        real("round", (a, b) -> mix(Math.round(a), Math.round(Math.nextDown(b)), Math.round(0x1p52 + a + b)) % 1_000_003);
        real("round a float", (a, b) -> mix(Math.round((float) a), Math.round(Math.nextDown((float) b)), Math.round((float) (a - 0x1p23 * b))) % 1_000_003);
        real("square", (a, b) -> Math.pow(a, 2));
        real("root", (a, b) -> Math.pow(a, 0.5));
        real("rint", (a, b) -> Math.rint(a) * Math.sqrt(b));
    }

    static long mix(long a, long b, long c) { return (a * 1_000_003 + b) * 1_000_033 + c; }

    /** Long enough for the second loop to be vectorised. */
    static long convertAll(double[] some) {
        double[] values = new double[70];
        for (int i = 0; i < values.length; i++) values[i] = some[i % some.length];
        long sum = 0;
        for (double value : values) sum += 3L * (int) value + 5 * (long) value + 7L * (int) (float) value + 11 * Math.round(value);
        return sum;
    }

    static void whole(String name, LongBinaryOperator operation) {
        check(name, WHOLE.length, (i, j) -> operation.applyAsLong(WHOLE[(int) i], WHOLE[(int) j]));
    }

    static void real(String name, DoubleBinaryOperator operation) {
        check(name, REAL.length, (i, j) -> Double.doubleToLongBits(operation.applyAsDouble(REAL[(int) i], REAL[(int) j])));
    }

    static void check(String name, int count, LongBinaryOperator onPair) {
        long first = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long digest = 0;
            for (int i = 0; i < count * count; i++) digest = Long.rotateLeft(digest, 7) * 31 + onPair.applyAsLong(i / count, i % count);
            if (round == 0) first = digest;
            if (digest != first) throw new AssertionError(name + " changed in round " + round);
        }
        System.out.println(name + " " + Long.toHexString(first));
    }
}
