import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Prints what it sees of its process and its VM. The first argument says what. */
@SuppressWarnings("restricted")
public class Surroundings {
    static Object sink;

    static native boolean attachesWithStack(int kibibytes);

    /** The calling thread's name and nice value, as top shows them. */
    static String[] nameAndNice() {
        try {
            String stat = Files.readString(Path.of("/proc/thread-self/stat"));
            int end = stat.lastIndexOf(')');
            return new String[] {stat.substring(stat.indexOf('(') + 1, end), stat.substring(end + 2).split(" ")[16]};
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void showHumbleThread() {
        int usual = Integer.parseInt(nameAndNice()[1]);
        Thread.ofPlatform().name("a-very-long-thread-name-7").priority(Thread.MIN_PRIORITY).start(
            () -> System.out.println(nameAndNice()[0] + " " + Math.max(0, Integer.parseInt(nameAndNice()[1]) - usual)));
    }

    static void exhaustHeap() {
        try {
            sink = new long[100_000_000];
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }

    public static void main(String[] args) throws Exception {
        String vmName = System.getProperty("java.vm.name");
        switch (args[0]) {
            case "files" -> System.out.println(
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount());
            case "return" -> System.loadLibrary("process_natives");
            case "halt" -> {
                System.loadLibrary("process_natives");
                Runtime.getRuntime().halt(5);
            }
            case "attach" -> {
                System.loadLibrary("process_natives");
                for (int size : new int[] {64, 1024}) System.out.println(size + ": " + attachesWithStack(size));
            }
            case "thread" -> showHumbleThread();
            case "child" -> new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "Surroundings", "is", vmName)
                .inheritIO().start().waitFor();
            case "is" -> System.out.println(vmName.equals(args[1]) ? "same VM" : "another VM");
            case "boxes" -> System.out.println((Object) Integer.valueOf(1000) == (Object) Integer.valueOf(1000));
            case "exhaust" -> {
                exhaustHeap();
                exhaustHeap();
            }
            case "agent" -> System.out.println("agent: "
                + Thread.getAllStackTraces().keySet().stream().anyMatch(t -> t.getName().startsWith("RMI TCP Accept")));
            case "flags" -> {
                HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
                for (String name : Arrays.copyOfRange(args, 1, args.length))
                    System.out.println(name + "=" + bean.getVMOption(name).getValue());
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
