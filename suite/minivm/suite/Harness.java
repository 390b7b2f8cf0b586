package minivm.suite;

import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** Runs the iterations of one program, checks each, and prints the figures of the last. See docs/suite.md. */
public final class Harness {
    private static final String USAGE = """
        usage: minivm.suite.Harness PROGRAM | --main CLASS [ARGUMENT...] | --dacapo BENCHMARK [OPTION...]
        with -Dsuite.size=small|default, .iterations=N, .rounds=N, .idle=MILLISECONDS,
        .threads=N and .latencies=FILE""";
    private static final byte[] NO_MEMORY = "FAILED: OutOfMemoryError\n".getBytes(StandardCharsets.US_ASCII);

    private Harness() {}

    public static void main(String[] args) {
        // If any thread runs out of memory, the others would wait for it or hide it.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof VirtualMachineError) fail(failure);
            failure.printStackTrace();
        });
        try {
            Settings settings = Settings.fromProperties();
            Meter meter = new Meter();
            if (args.length >= 2 && args[0].equals("--dacapo")) {
                Dacapo.run(List.of(args).subList(1, args.length), settings, meter);
            } else {
                iterate(choose(args, settings), settings, meter);
            }
        } catch (Throwable failure) {
            fail(failure);
        }
        System.exit(0); // A program may have left threads behind.
    }

    private static Program choose(String[] args, Settings settings) throws ReflectiveOperationException {
        if (args.length >= 2 && args[0].equals("--main")) {
            return new MainMethod(args[1], Arrays.copyOfRange(args, 2, args.length));
        }
        if (args.length != 1 || args[0].isEmpty() || args[0].startsWith("-")) throw new UsageError(USAGE);
        String name = args[0];
        String own = "minivm.suite.programs." + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        for (String candidate : new String[] {own, name}) {
            try {
                Class<?> type = Class.forName(candidate);
                if (Program.class.isAssignableFrom(type)) {
                    return (Program) type.getConstructor(Settings.class).newInstance(settings);
                }
            } catch (ClassNotFoundException e) {
                // It may be the user's class.
            }
        }
        throw new UsageError(name + " is neither a program of real.txt nor a minivm.suite.Program on the class path");
    }

    private static void iterate(Program program, Settings settings, Meter meter) throws Exception {
        Workers workers = new Workers(settings.threads());
        Thread complaint = new Thread(() -> {
            System.err.println("FAILED: the iterations were cut short, as by System.exit");
            Runtime.getRuntime().halt(1);
        });
        Runtime.getRuntime().addShutdownHook(complaint);
        for (int i = 0; i < settings.iterations(); i++) {
            workers.forgetRequests();
            System.gc();
            meter.start();
            for (int round = 0; round < settings.rounds(); round++) {
                if (round > 0) program.check();
                program.run(workers);
                if (settings.idleMillis() > 0) Thread.sleep(settings.idleMillis());
            }
            meter.stop();
            program.check();
        }
        Runtime.getRuntime().removeShutdownHook(complaint);
        program.close();
        if (settings.latencies() != null && workers.requests() > 0) {
            workers.writeLatencies(settings.latencies(), meter.clocks);
        }
        meter.pass(workers.requests());
    }

    private static void fail(Throwable failure) {
        while ((failure instanceof InvocationTargetException || failure instanceof ExecutionException)
                && failure.getCause() != null) {
            failure = failure.getCause();
        }
        boolean isUsage = failure instanceof UsageError;
        try {
            // This needs no room on the heap, and tells a search for the minimum heap why the run failed.
            if (failure instanceof OutOfMemoryError) System.err.write(NO_MEMORY, 0, NO_MEMORY.length);
            if (isUsage) System.err.println(failure.getMessage());
            else failure.printStackTrace();
            if (failure instanceof NoClassDefFoundError) {
                System.err.println("If a jar of the suite is missing: apt install --no-install-recommends "
                        + Resources.read("packages.txt").strip().replace('\n', ' '));
            }
        } finally {
            Runtime.getRuntime().halt(isUsage ? 2 : 1);
        }
    }
}
