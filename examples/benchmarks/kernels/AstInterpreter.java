import java.util.Arrays;
import java.util.SplittableRandom;

/** Megamorphic interface calls: evaluates random expression trees built from ten node classes. */
public class AstInterpreter {
    interface Node {
        int eval(int[] variables);
    }

    record Constant(int value) implements Node {
        public int eval(int[] variables) { return value; }
    }

    record Variable(int slot) implements Node {
        public int eval(int[] variables) { return variables[slot]; }
    }

    record Assign(int slot, Node value) implements Node {
        public int eval(int[] variables) { return variables[slot] = value.eval(variables); }
    }

    record Negate(Node operand) implements Node {
        public int eval(int[] variables) { return -operand.eval(variables); }
    }

    record Add(Node left, Node right) implements Node {
        public int eval(int[] variables) { return left.eval(variables) + right.eval(variables); }
    }

    record Multiply(Node left, Node right) implements Node {
        public int eval(int[] variables) { return left.eval(variables) * (right.eval(variables) | 1); }
    }

    record Xor(Node left, Node right) implements Node {
        public int eval(int[] variables) { return left.eval(variables) ^ right.eval(variables); }
    }

    record Rotate(Node left, Node right) implements Node {
        public int eval(int[] variables) { return Integer.rotateLeft(left.eval(variables), right.eval(variables)); }
    }

    record If(Node test, Node then, Node otherwise) implements Node {
        public int eval(int[] variables) { return (test.eval(variables) > 0 ? then : otherwise).eval(variables); }
    }

    record Repeat(int times, Node body) implements Node {
        public int eval(int[] variables) {
            int sum = 0;
            for (int i = 0; i < times; i++) sum += body.eval(variables);
            return sum;
        }
    }

    public static void main(String[] args) {
        int runs = Bench.scaled(args, 35_000);
        SplittableRandom random = new SplittableRandom(1);
        Node[] program = new Node[16];
        Arrays.setAll(program, i -> generate(random, 7));
        Bench.measure(() -> {
            int[] variables = new int[8];
            long checksum = 0;
            for (int run = 0; run < runs; run++) {
                variables[run & 7] += run;
                for (Node statement : program) checksum = checksum * 31 + statement.eval(variables);
            }
            return checksum;
        });
    }

    static Node generate(SplittableRandom random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Constant(random.nextInt()) : new Variable(random.nextInt(8));
        Node first = generate(random, depth - 1);
        return switch (random.nextInt(8)) {
            case 0 -> new Assign(random.nextInt(8), first);
            case 1 -> new Negate(first);
            case 2 -> new Add(first, generate(random, depth - 1));
            case 3 -> new Multiply(first, generate(random, depth - 1));
            case 4 -> new Xor(first, generate(random, depth - 1));
            case 5 -> new Rotate(first, generate(random, depth - 1));
            case 6 -> new If(first, generate(random, depth - 1), generate(random, depth - 1));
            default -> new Repeat(2, first);
        };
    }
}
