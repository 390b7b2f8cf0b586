package minivm.suite.programs;

import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import minivm.suite.Program;
import minivm.suite.Resources;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.util.PythonInterpreter;

/** Jython runs inputs/ledger.py, on one thread. Its report must be the one that plain Java makes. */
public final class Jython implements Program {
    private final PyObject script;
    private final String ledger;
    private final int expectedHash;
    private String report;

    public Jython(Settings settings) {
        Properties options = new Properties();
        options.setProperty("python.import.site", "false");
        options.setProperty("python.cachedir.skip", "true");
        PythonInterpreter.initialize(System.getProperties(), options, new String[0]);
        PythonInterpreter python = new PythonInterpreter();
        python.exec(Resources.read("inputs/ledger.py"));
        script = python.get("report");

        Random random = new Random(1);
        StringJoiner lines = new StringJoiner("\n");
        Map<String, Integer> accounts = new TreeMap<>(), counts = new TreeMap<>();
        for (int i = settings.sized(3000, 16_000); i > 0; i--) {
            String account = Words.spell(1 + random.nextInt(5000)), words = Words.sentence(random, 4);
            int amount = random.nextInt(2000) - 1000;
            lines.add(account + " " + amount + " " + words);
            accounts.merge(account.toUpperCase(Locale.ROOT), amount, Integer::sum);
            for (String word : words.split(" ")) counts.merge(word, 1, Integer::sum);
        }
        ledger = lines.toString();

        StringJoiner expected = new StringJoiner("\n");
        accounts.forEach((account, total) -> expected.add(account + " " + total));
        counts.entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .forEach(count -> expected.add(count.getKey() + " " + count.getValue()));
        expectedHash = expected.toString().hashCode();
    }

    @Override
    public void run(Workers workers) {
        report = script.__call__(Py.newString(ledger)).toString();
    }

    @Override
    public void check() {
        Program.expectEqual("the report's hash", expectedHash, report.hashCode());
        report = null;
    }
}
