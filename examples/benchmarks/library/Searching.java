import java.util.*;

/** Searches for words and characters in a long text. */
public class Searching {
    public static void main(String[] args) throws Exception {
        StringBuilder builder = new StringBuilder();
        new Random(1).ints(100_000, 0, 27).forEach(c -> builder.append(c == 26 ? ' ' : (char) ('a' + c)));
        String text = builder.append("needle!").toString();
        Bench.measureBrief(() -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) sum += text.indexOf("needle", i) + text.indexOf('!', i);
            return sum;
        });
    }
}
