import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** top, perf and gdb show the name that the kernel has for a thread. */
public class OsThreadNames {
    static void printOsName() {
        try {
            System.out.print(Files.readString(Path.of("/proc/thread-self/comm")));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.ofPlatform().name("first name").start(() -> {
            printOsName();
            Thread.currentThread().setName("second name");
            printOsName();
        }).join();
    }
}
