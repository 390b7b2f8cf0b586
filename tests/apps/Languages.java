import clojure.java.api.Clojure;
import org.mozilla.javascript.Context;

/** Three languages that generate classes while they run. */
public class Languages {
    public static void main(String[] args) throws Exception {
        System.out.println(Clojure.var("clojure.core", "load-string").invoke("""
                (defprotocol Shape (area [s]))
                (defrecord Square [side] Shape (area [_] (* side side)))
                (def counter (ref 0))
                (dorun (pmap (fn [_] (dotimes [_ 500] (dosync (alter counter inc)))) (range 4)))
                (shutdown-agents)
                [(reduce + (map #(area (->Square %)) (range 20000)))
                 @counter
                 (reduce + (for [i (range 100)] (eval `((fn [x#] (* x# ~i)) 2))))
                 (.call (proxy [java.util.concurrent.Callable] [] (call [] 7)))]"""));

        System.out.println(new bsh.Interpreter().eval("""
                class Counter implements Runnable { int n; public void run() { n += 2; } }
                counter = new Counter();
                for (i = 0; i < 1000; i++) counter.run();
                counter.n"""));

        try (Context context = Context.enter()) {
            context.setOptimizationLevel(9);
            System.out.println(context.evaluateString(context.initStandardObjects(), """
                    function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
                    JSON.stringify([fib(22), 'a-b'.replace(/\\w/g, c => c.toUpperCase()), eval('6 * 7')])""",
                    "script", 1, null));
        }
    }
}
