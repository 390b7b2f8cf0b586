import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.ZipFile;
import sun.misc.Signal;

/** The parts of the class library that stand on its native libraries, and so on JNI. */
public class JdkLibraries {
    record Saved(int id, List<String> names) implements Serializable {}

    static Object overLoopback() throws Exception {
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                var client = SocketChannel.open(server.getLocalAddress());
                var accepted = server.accept();
                var selector = Selector.open()) {
            accepted.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            client.write(ByteBuffer.wrap(new byte[] {42}));
            ByteBuffer received = ByteBuffer.allocate(1);
            return List.of(selector.select(), accepted.read(received), received.get(0));
        }
    }

    static Object throughZip() throws Exception {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("a b.zip"), Map.of("create", true))) {
            Files.writeString(zip.getPath("entry"), "squeeze ".repeat(1000));
        }
        try (ZipFile zip = new ZipFile("a b.zip")) {
            return zip.getInputStream(zip.getEntry("entry")).readAllBytes().length;
        }
    }

    static Object serialized() throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Saved(1, List.of("a")));
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) {
        Show.value("socket", JdkLibraries::overLoopback);
        Show.value("zip", JdkLibraries::throughZip);
        Show.value("serialisation", JdkLibraries::serialized);
        Show.value("child process", () -> {
            Process child = new ProcessBuilder("sh", "-c", "echo from child; exit 3").start();
            return List.of(child.inputReader().readLine(), child.waitFor());
        });
        Show.value("broken pipe", () -> {
            var pipe = java.nio.channels.Pipe.open();
            pipe.source().close();
            return pipe.sink().write(ByteBuffer.allocate(1));
        });
        Show.value("mapped file", () -> {
            try (FileChannel file = FileChannel.open(Files.writeString(Path.of("caf\u00e9 \ud83d\ude00"), "xyz"))) {
                return (char) file.map(FileChannel.MapMode.READ_ONLY, 0, 3).get(2);
            }
        });
        Show.value("missing file", () -> new FileInputStream("n\u00f6ne"));
        Show.value("image", () -> Files.exists(Path.of(URI.create("jrt:/java.base/java/lang/Object.class"))));
        Show.value("digest", () -> HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(), 0, 4));
        Show.value("clocks agree",
                () -> Duration.between(Instant.ofEpochMilli(System.currentTimeMillis()), Instant.now()).toHours());
        Show.value("signal", () -> {
            var received = new CompletableFuture<Signal>();
            Signal.handle(new Signal("USR1"), received::complete);
            Signal.raise(new Signal("USR1"));
            return received.get();
        });
        Show.value("unknown signal", () -> new Signal("NONE"));
    }
}
