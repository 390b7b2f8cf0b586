/** A stand-in for DaCapo's main class, with its lines around each iteration. Usage: -n N -s SIZE NAME */
public class Harness {
    public static void main(String[] args) {
        int iterations = Integer.parseInt(args[1]);
        String name = "===== DaCapo stand-in " + args[4] + "/" + args[3];
        for (int i = 1; i <= iterations; i++) {
            System.err.print(name + " starting ");
            System.err.println(i < iterations ? "warmup " + i + " =====" : "=====");
            if (args[4].equals("broken")) {
                System.err.println(name + " FAILED =====");
                System.exit(254);
            }
            System.err.println(name + (i < iterations ? " completed warmup " + i : " PASSED") + " in 1 msec =====");
        }
        System.exit(0);
    }
}
