// flags: -Xss8m
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Threads return through thousands of frames, look at them and park on them, while collections move what they hold. */
public class DeepStacks {
    static final int DEPTH = 3000;

    record Level(int number, Level below) {}

    static int mistakes(int depth, Level below, int round) {
        Level own = new Level(depth, below);
        int mistakes = depth < DEPTH ? mistakes(depth + 1, own, round) : atBottom(round);
        return mistakes + (own.number == depth && own.below == below && (depth == 0 || below.number == depth - 1) ? 0 : 1);
    }

    static int atBottom(int round) {
        if (round % 8 == 0) System.gc();
        if (round % 3 == 0) Thread.yield();
        if (round % 16 != 0) return 0;
        long seen = StackWalker.getInstance().walk(frames -> frames.filter(f -> f.getMethodName().equals("mistakes")).count());
        return seen == DEPTH + 1 ? 0 : 1;
    }

    static int dive() { return IntStream.range(0, 48).map(round -> mistakes(0, null, round)).sum(); }

    public static void main(String[] args) throws Exception {
        try (ExecutorService platform = Executors.newCachedThreadPool();
                ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            var first = platform.submit(DeepStacks::dive);
            var second = virtual.submit(DeepStacks::dive);
            System.out.println("mistakes: " + dive() + " " + first.get() + " " + second.get());
        }
    }
}
