import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Writes seeded programs that try to catch a compiler out. Arguments: a folder, the first seed, and how many.
 *
 * <p>A program's method runs {@link Harness#ROUNDS} times. It is compiled early on, and some conditions first hold in
 * the last rounds, so guards fail when there is much state to hand back.
 */
public final class Generator {
    private static final List<String> TYPES = List.of("int", "int", "int", "long", "float", "double", "byte", "char", "short");

    private final Random random;
    /** How many loop counters are in scope: k0, k1 and so on. */
    private int loops;
    private int names;
    /** The helpers that the method being written may call. */
    private int helpers;

    private Generator(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    public static void main(String[] args) throws IOException {
        long first = Long.parseLong(args[1]);
        for (long seed = first; seed < first + Long.parseLong(args[2]); seed++)
            Files.writeString(Path.of(args[0], "P" + seed + ".java"), new Generator(seed).program("P" + seed));
    }

    private String program(String name) {
        StringBuilder methods = new StringBuilder();
        for (int count = random.nextInt(3); helpers < count; helpers++)
            methods.append("static int helper%d(int n, int a, Cell c, Shape s) {\n%s}\n".formatted(helpers, body(2)));
        return """
                public final class %s extends Harness {
                static class Shape { int area(int x) { return x + 1; } int twice(int x) { return area(x) + area(~x); } }
                static class Square extends Shape { int side = 3; int area(int x) { return x * side; } }
                static class Plain extends Shape {}
                static class Late extends Shape { int area(int x) { return 1000 / x; } }
                static class Lazy { static int value = note(%d); }
                static class Broken { static int value = note(7) / (note(0) * 0); }
                static Shape shape(int n) { return n > %d ? Maker.late() : n %% %d == 1 ? new Plain() : %s; }
                static class Maker { static Shape late() { return (Shape) make("%1$s$Late"); } }
                static class Cube extends Square { int area(int x) { return x * side * side; } }
                static Shape mostly(int n) { return n %% 16 > 2 ? new Square() : n %% 16 > 1 ? new Cube() : n %% 16 > 0 ? new Plain() : new Shape(); }
                %s
                static int method(int n, int a, Cell c, Shape s) {
                %s}
                @Override int round(int n) { return method(n, n * %d, new Cell(n), shape(n)); }
                }
                """.formatted(name, random.nextInt(), lateRound(), 1 + random.nextInt(3), pick("new Shape()", "new Square()"),
                methods, body(3), random.nextInt());
    }

    private String body(int depth) {
        return """
                int b = n, e = %s; long l = a; float f = n / 3f; double d = a / 7.0; byte y = (byte) a; char h = 'h';
                short t = (short) a; Cell p = new Cell(a), q = new Cell(b); int[] small = {a, b, 3, 4};
                %sreturn a + b * 3 + e + bits(l) + bits(f) + bits(d) + y + h + t + %s;
                """.formatted(constant("int"), block(depth, 2 + random.nextInt(4)),
                pick("p.sum() + q.sum() + small[1] + small[3]", "p.i + small[0]", "q.sum()", "0"));
    }

    private String block(int depth, int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) text.append(depth > 0 && random.nextBoolean() ? compound(depth - 1) : simple()).append('\n');
        return text.toString();
    }

    private String block(int depth) {
        return "{\n" + block(depth, 1 + random.nextInt(3)) + "}";
    }

    private String simple() {
        String type = pick(TYPES);
        return oneOf(
                () -> "%s = %s;".formatted(variable(type), expression(type, 3)),
                () -> "%s = %s;".formatted(variable("int"), expression("int", 3)),
                () -> "%s %s= %s;".formatted(place(type), pick("+", "-", "*"), expression(pick(TYPES), 2)),
                () -> "%s = %s;".formatted(place(type), expression(type, 2)),
                () -> "note(bits(%s));".formatted(expression(type, 2)),
                () -> "%s = %s;".formatted(pick("p", "q", "p.next", "q.next"), cell()),
                () -> "if (%s) %s".formatted(late(), pick("kept = p;", "kept = small;", "s = null;", "c = null;", "p.next = q;",
                        "b += Lazy.value;", "b += Broken.value;", "throw new IllegalStateException();", "return b + p.i;",
                        "note(Thread.holdsLock(p) ? 1 : 2);", "objects[1] = q;")),
                () -> "total += %s(%s, %s);".formatted(pick("publish", "publishInner", "publishOrSum", "unbox", "reload", "classify"),
                        variable("int"), pick("n & 7", "n % 3", "a & 3", "(%s ? 0 : 1)".formatted(late()))),
                () -> "{ Cell z# = new Cell(%s); z#.h = h; if (%s) { %s } else b += z#.i; }".formatted(expression("int", 1), condition(),
                        pick("kept = z#; z#.i++;", "q = z#;", "p.next = z#; e += z#.sum();", "kept = z#; return z#.i;"))
                        .replace("#", String.valueOf(names++)),
                () -> "{ Integer z%1$d = %2$s; %3$s b += z%1$d; if (%4$s) note(z%1$d == Integer.valueOf(z%1$d) ? 1 : 2); }"
                        .formatted(names++, pick("n * 3 - 200", "a % 300", "(int) y * 2"), "note(bits(%s));".formatted(expression("int", 1)), late()),
                () -> loops == 0 ? "small = small.clone();" : "if (%s) %s;".formatted(condition(), pick("break", "continue")),
                () -> "System.arraycopy(ints, %s, %s, %s, %s & 3);".formatted(index(), pick("ints", "ints", "small"), pick("0", "1"), variable("int")));
    }

    private String compound(int depth) {
        return oneOf(
                () -> "if (%s) %s else %s".formatted(condition(), block(depth), block(depth)),
                () -> "if (%s) %s".formatted(late(), block(depth)),
                () -> loop(depth),
                () -> loop(depth),
                () -> "try %s catch (%s x%d) { note(x%3$d); %s }".formatted(block(depth),
                        pick("ArithmeticException", "IndexOutOfBoundsException", "NullPointerException", "RuntimeException",
                                "LinkageError", "Throwable"), names++, simple()),
                () -> "try %s finally { %s }".formatted(block(depth), simple()),
                () -> "synchronized (%s) %s".formatted(pick("p", "q", "c", "small"), block(depth)),
                () -> "switch (%s %% 5) { case 0: %s case 1: %s break; case %d: %s default: %s }".formatted(variable("int"),
                        block(depth), block(depth), pick(2, -3, 1000), block(depth), block(0)));
    }

    /** Each has at most a few dozen iterations, unless its counter wraps; then the fuel ends it. */
    private String loop(int depth) {
        String size = pick("16", "ints.length", "(n & 15)", "(%s ? 18 : 12)".formatted(late()), "(a & 7)");
        String head = pick(
                "int K = 0; K < S; K++", "int K = 1; K <= S - 1; K += 2", "int K = S - 1; K >= 0; K--", "int K = S; K > 0; K -= 3",
                "int K = (a & 3); K != S && spend(); K++",
                "int K = Integer.MAX_VALUE - 9; K <= Integer.MAX_VALUE - (%s ? 0 : 4) && spend(); K += 2".formatted(late()),
                "int K = Integer.MIN_VALUE + 7; K > Integer.MIN_VALUE + (%s ? 0 : 3) && spend(); K -= 3".formatted(late()));
        String text = "for (" + head.replace("K", "k" + loops).replace(" S", " " + size) + ") ";
        loops++;
        text += block(depth);
        loops--;
        return text;
    }

    private String expression(String type, int depth) {
        if (depth == 0) return oneOf(() -> variable(type), () -> variable(type), () -> constant(type), () -> place(type));
        Supplier<String> same = () -> expression(type, depth - 1);
        boolean isReal = type.equals("float") || type.equals("double");
        return "((" + type + ") (" + oneOf(
                () -> same.get() + pick(" + ", " - ", " * ") + same.get(),
                () -> same.get() + (isReal ? pick(" / ", " % ") : pick(" & ", " | ", " ^ ", " << ", " >> ", " >>> ")) + same.get(),
                () -> same.get() + pick(" / ", " % ") + "(" + late() + " ? " + variable("int") + " & 1 : " + pick("-1", "3", "7", "8", "1000003", "Integer.MAX_VALUE", "b | 1") + ")",
                () -> expression(pick(TYPES), depth - 1),
                () -> condition() + " ? " + same.get() + " : " + same.get(),
                () -> pick("Math.min(%s, %s)", "Math.max(%s, %s)", "Math.abs(%s) - %s", "-(%s) + %s").formatted(same.get(), same.get()),
                () -> pick("Integer.bitCount(%s)", "Long.numberOfLeadingZeros(%s)", "Math.sqrt(%s)", "Math.floor(%s / 3.0)", "Math.round(%s / 6.0)", "Math.round(%s / 4f)",
                        "(%s %% 2.5 * 2)", "Thread.State.values()[%s & 3].ordinal()",
                        "Integer.valueOf(%s).hashCode()", "s.area(%s)", "s.twice(%s)", "mostly(n).area(%s)", "new Cell(%s).sum()", "new int[%s & 3].length")
                        .formatted(expression("int", depth - 1)),
                () -> helpers == 0 || loops > 1 ? same.get() : "helper%d(n, %s, %s, s)".formatted(random.nextInt(helpers), variable("int"), cell()),
                () -> pick("s instanceof Square z%1$d ? z%1$d.side : 2".formatted(names++), "%s ? ((Square) s).side : 1".formatted(late()),
                        "Square.class.isAssignableFrom(s.getClass()) ? 1 : 0", "s.getClass().isInstance(kept) ? 1 : 0")) + "))";
    }

    private String condition() {
        String type = pick(TYPES);
        return "(" + oneOf(
                () -> variable(type) + pick(" < ", " <= ", " == ", " != ", " >= ", " > ") + expression(type, 0),
                () -> "(%s & %d) == 0".formatted(variable("int"), 1 << random.nextInt(4)),
                () -> pick("p == q", "p != c", "p.next == null", "q.next == p", "p.z", "isSmall(a, b)", "!isSmall(e, n)"),
                this::late) + ")";
    }

    private String late() {
        return "n " + pick("==", "==", ">") + " " + lateRound();
    }

    private int lateRound() {
        return Harness.ROUNDS - 1 - random.nextInt(Harness.ROUNDS / 4);
    }

    private String cell() {
        return pick("new Cell(b)", "new Cell(e, new Cell(a))", "new Cell(n, p)", "p", "q", "c");
    }

    private String variable(String type) {
        return switch (type) {
            case "int" -> pick("a", "b", "e");
            case "byte" -> "y";
            case "char" -> "h";
            case "short" -> "t";
            default -> type.substring(0, 1);
        };
    }

    private String place(String type) {
        String field = type.equals("int") ? "i" : variable(type);
        return oneOf(
                () -> pick("p.", "p.", "q.", "c.") + field,
                () -> type + "s[" + index() + "]",
                () -> type.equals("int") ? pick("small[0]", "small[3]", "small[1]", "total") : "p." + field);
    }

    private String index() {
        if (loops > 0 && random.nextInt(4) > 0) return "k" + random.nextInt(loops) + pick("", "", " + 1", " & 15", " + (n >> 8)");
        return pick("a & 15", "b & 7", "5", "(%s ? -1 : 2)".formatted(late()));
    }

    private String constant(String type) {
        return "((" + type + ") " + pick("0", "1", "-1", "31", "64", "Integer.MIN_VALUE", "Integer.MAX_VALUE", "Long.MIN_VALUE",
                "0x123456789abL", "-0.0", "1e19", "0.5", "Double.NaN", String.valueOf(random.nextInt(1000))) + ")";
    }

    @SafeVarargs
    private String oneOf(Supplier<String>... choices) {
        return choices[random.nextInt(choices.length)].get();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
