import java.math.BigInteger;
import java.util.Random;

/** Multiplication and modular powers of large integers. */
public class BigNumbers {
    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        BigInteger base = new BigInteger(2048, random), modulus = new BigInteger(2048, random).setBit(0);
        Bench.measureBrief(() -> {
            long sum = 0;
            sum += base.modPow(base, modulus).longValue();
            for (int i = 0; i < 10_000; i++) sum += base.multiply(modulus).bitLength();
            return sum;
        });
    }
}
