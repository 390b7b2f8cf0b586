import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;

/** Users' programs, for the harness to run. */
public class Guests {
    static volatile Object kept;

    /** Serves ten requests that allocate 1 MB each, after a set-up that touches 200 MB. */
    public static class Server implements Program {
        public Server(Settings settings) {
            if (!Boolean.getBoolean("greedy")) return;
            byte[] memory = new byte[200 << 20];
            java.util.Arrays.fill(memory, (byte) 1);
            kept = memory;
            kept = null;
        }

        @Override
        public void run(Workers workers) throws Exception {
            workers.serve(10, (worker, index) -> kept = new byte[Integer.getInteger("request", 1 << 20)]);
        }

        @Override
        public void check() {
            Program.expectEqual("the answer", 42, Integer.getInteger("answer", 42));
        }
    }

    /** Its window must just hold the collection that it asks for. */
    static class Collects {
        void main() {
            System.gc();
        }
    }

    public static void main(String[] args) {
        System.out.println("main got " + String.join(" and ", args));
        if (args[0].equals("exit")) System.exit(0);
    }
}
