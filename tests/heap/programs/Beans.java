import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import javax.management.*;

/** What the beans do alike on stock java. It writes files into the working folder. */
public class Beans {
    static final Beans[] THREE = {new Beans(), new Beans(), new Beans()};

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    static void checkRefused(String file) {
        try {
            Dumps.write(file, true);
        } catch (IOException expected) {
            return;
        }
        check(false, file + " was written");
    }

    public static void main(String[] args) throws Exception {
        Path dump = Path.of("my h\u00e9ap \uD83E\uDD93.hprof");
        Dumps.write(dump.toString(), true);
        check(PosixFilePermissions.toString(Files.getPosixFilePermissions(dump)).equals("rw-------"), "the dump's mode");
        Files.writeString(dump, "mine");
        checkRefused(dump.toString());
        check(Files.readString(dump).equals("mine"), "an existing file stays");
        checkRefused(Files.createSymbolicLink(Path.of("link.hprof"), Path.of("target")).toString());
        check(!Files.exists(Path.of("target")), "a link is not followed");
        checkRefused("no folder/heap.hprof");

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName bean = new ObjectName("com.sun.management:type=DiagnosticCommand");
        List<String> operations = Arrays.stream(server.getMBeanInfo(bean).getOperations()).map(MBeanOperationInfo::getName).toList();
        check(operations.containsAll(List.of("gcClassHistogram", "gcHeapInfo", "gcRun", "threadPrint", "vmFlags", "vmVersion", "help")),
                operations.toString());
        check(server.invoke(bean, "vmVersion", null, null).toString().contains("JDK 25"), "vmVersion");
        check(Dumps.command("gcClassHistogram").matches("(?s).*\\d+: +3 +\\d+  Beans\n.*"), "gcClassHistogram");
        check(Dumps.command("threadPrint").contains("at Beans.main("), "threadPrint");
        try {
            Dumps.command("threadPrint", "-nonsense");
            check(false, "an unknown option was taken");
        } catch (RuntimeMBeanException expected) {
            check(expected.getCause() instanceof IllegalArgumentException, expected.toString());
        }
    }
}
