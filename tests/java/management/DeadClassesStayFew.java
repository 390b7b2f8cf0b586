// flags: -XX:MetaspaceSize=1m
// minivm only: HotSpot never makes a thread wait for unloading
import java.io.InputStream;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;

/** A program cannot define classes faster than they are unloaded, even if a live heap makes each collection slow. */
public class DeadClassesStayFew {
    static class Payload {}

    record Node(Node next) {}

    static class Loader extends ClassLoader {
        Loader(byte[] bytes) {
            defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = DeadClassesStayFew.class.getResourceAsStream("DeadClassesStayFew$Payload.class")) {
            bytes = in.readAllBytes();
        }
        Node ballast = null;
        for (int i = 0; i < 1_000_000; i++) ballast = new Node(ballast);

        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        int before = classes.getLoadedClassCount(), most = 0;
        for (int i = 0; i < 20_000; i++) {
            new Loader(bytes);
            most = Math.max(most, classes.getLoadedClassCount() - before);
        }
        Reference.reachabilityFence(ballast);
        System.out.println(most < 2_000 ? "few" : most + " at once");
    }
}
