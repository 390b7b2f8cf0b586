import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The source of one large method. Its seed chooses the kinds of statement, and how many variables they keep alive. */
final class Shapes {
    private final Random random;
    private final int numbers;
    private final int references;
    private final List<IntFunction<String>> kinds;
    private int names;

    Shapes(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        numbers = 2 << random.nextInt(6);
        references = 1 << random.nextInt(7);
        List<IntFunction<String>> all = List.of(this::arithmetic, this::arrays, this::fields, this::call, this::allocation,
                this::choice, this::loop, this::stateMachine, this::handler, this::lock, this::typeTest, this::library);
        kinds = IntStream.rangeClosed(0, random.nextInt(4)).mapToObj(i -> all.get(random.nextInt(all.size()))).toList();
    }

    String program(String name, int statements) {
        String body = repeat(statements, i -> statement(1 + random.nextInt(3)));
        return """
                public final class %s extends Large {
                @Override int run(int n, int[] data, Link link) {
                double real = n; %s%s
                %s
                return (int) real%s%s;
                }
                }
                """.formatted(name, repeat(numbers, i -> "int v%d = n + %1$d; ".formatted(i)),
                repeat(references, i -> "Link r%d = link = link.next; ".formatted(i)),
                random.nextBoolean() ? body : "for (int round = 0; round < 2; round++) {\n" + body + "}",
                repeat(numbers, i -> " + v" + i), repeat(references, i -> " + r%d.value".formatted(i)));
    }

    private String statement(int depth) {
        if (depth == 0) return random.nextBoolean() ? arithmetic(0) : random.nextBoolean() ? arrays(0) : fields(0);
        return kinds.get(random.nextInt(kinds.size())).apply(depth - 1) + "\n";
    }

    private String arithmetic(int depth) {
        return pick("%s = %s * 31 + (%s >>> 3);", "%s ^= %s << (%s & 7);", "%s += %s %% (%s | 1);",
                "real = real * 0.5 + %s - (%s & %s);").formatted(number(), number(), number());
    }

    private String arrays(int depth) {
        return pick("%s += data[%s & 63];", "data[%s & 63] -= %s;").formatted(number(), number());
    }

    private String fields(int depth) {
        return pick("%1$s.value += %3$s;", "%1$s = %2$s.next;", "%3$s += %1$s.next.value;", "%1$s.other = %2$s;")
                .formatted(reference(), reference(), number());
    }

    private String call(int depth) {
        return pick("%s += %s.step(%s);", "%s += mix(%s, %s);").formatted(number(), reference(), number());
    }

    private String allocation(int depth) {
        return pick("%1$s = new Link(%3$s, %2$s);", "%3$s += new Link(%3$s, %2$s).value;", "%1$s.other = new int[] {%3$s, n};")
                .formatted(reference(), reference(), number());
    }

    private String choice(int depth) {
        return "if ((%s & %d) == 0) { %s } else { %s }".formatted(number(), 1 << random.nextInt(6), statement(depth), statement(depth));
    }

    private String loop(int depth) {
        String counter = "k" + names++;
        return "for (int %s = 0; %1$s < %s; %1$s++) { data[%1$s] += %s; %s }"
                .formatted(counter, pick("2", "(n & 3)", depth == 0 ? "data.length" : "3"), number(), statement(depth));
    }

    private String stateMachine(int depth) {
        return "switch (%s & 7) { %s }".formatted(number(),
                repeat(2 + random.nextInt(4), i -> "case %d: %s %s".formatted(i, statement(depth / 2), pick("break;", "break;", ""))));
    }

    private String handler(int depth) {
        return random.nextBoolean()
                ? "try { %s } finally { %s }".formatted(statement(depth), statement(0))
                : "try { fail(%s); %s } catch (IllegalStateException e%d) { %s }".formatted(number(), statement(depth), names++, statement(0));
    }

    private String lock(int depth) {
        return "synchronized (%s) { %s }".formatted(reference(), statement(depth));
    }

    private String typeTest(int depth) {
        return "if (%s instanceof %s) { %s }".formatted(reference(), pick("Odd", "Marked"), statement(depth));
    }

    private String library(int depth) {
        return pick("%s += Integer.toString(%s & 255).length();", "%s += TABLE.getOrDefault(%s & 255, 1);",
                "%s += new StringBuilder().append(%s).length();").formatted(number(), number());
    }

    private String number() {
        return "v" + random.nextInt(numbers);
    }

    private String reference() {
        return "r" + random.nextInt(references);
    }

    private static String repeat(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
