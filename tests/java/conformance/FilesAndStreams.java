import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.function.IntSupplier;
import java.util.zip.*;

/** The class library's native code: files, channels, mapped memory, zip and serialization. */
@SuppressWarnings("serial")
public class FilesAndStreams {
    record Point(int x, double y) implements Serializable {}

    static class Base { int notSaved = 5; }

    static class Graph extends Base implements Serializable {
        static final Object FORCES_STATIC_INITIALISER = new Object(); // Part of the default serial version.
        final List<Object> edges = new ArrayList<>();
        transient int cache = 9;
    }

    static void plainFiles(Path dir) throws Exception {
        Path text = Files.createDirectories(dir.resolve("a/b")).resolve("notes.txt");
        try (PrintWriter out = new PrintWriter(new FileWriter(text.toFile()))) {
            for (int i = 0; i < 2000; i++) out.println("line " + i + " \u20ac");
        }
        System.out.println(Files.size(text) + " bytes, " + Files.readAllLines(text).size() + " lines, sha-256 "
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(text))));
        try { new FileInputStream(dir.resolve("absent").toFile()).close(); } catch (IOException e) { System.out.println(e.getClass()); }
        try { Files.delete(dir.resolve("a")); } catch (IOException e) { System.out.println(e.getClass()); }
    }

    static void channels(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            channel.write(ByteBuffer.allocateDirect(16).put((byte) 1).putLong(-2).putFloat(0.5f).flip());
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            for (int i = 16; i < 1 << 16; i += 4) mapped.putInt(i, i * i);
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            System.out.print(in.readByte() + " " + in.readLong() + " " + in.readFloat());
            in.seek(in.length() - 4);
            System.out.println(" " + in.readInt() + " " + in.read());
        }
    }

    static void archives(Path dir) throws IOException {
        Path archive = dir.resolve("all.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (String name : List.of("a/b/notes.txt", "data.bin")) {
                out.putNextEntry(new ZipEntry(name));
                Files.copy(dir.resolve(name), out);
                System.gc();
            }
        }
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                var in = new CheckedInputStream(zip.getInputStream(entry), new Adler32());
                System.out.println(entry + " " + in.readAllBytes().length + " crc " + entry.getCrc() + " adler " + in.getChecksum().getValue());
            }
        }
    }

    static void serialization(int captured) throws Exception {
        Graph graph = new Graph();
        graph.notSaved = 6;
        graph.edges.addAll(List.of(graph, new Point(1, -0.0), Thread.State.NEW, (IntSupplier & Serializable) () -> captured));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(new GZIPOutputStream(bytes))) { out.writeObject(graph); }
        try (var in = new ObjectInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray())))) {
            Graph copy = (Graph) in.readObject();
            System.out.println("cycle " + (copy.edges.get(0) == copy) + " " + copy.edges.subList(1, 3) + " "
                    + ((IntSupplier) copy.edges.get(3)).getAsInt() + " " + copy.notSaved + " " + copy.cache);
        }
        System.out.println("serial version " + ObjectStreamClass.lookup(Graph.class).getSerialVersionUID());
    }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("files");
        try {
            plainFiles(dir);
            channels(dir.resolve("data.bin"));
            archives(dir);
            serialization(42);
        } finally {
            try (var paths = Files.walk(dir)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
            }
        }
        System.out.println("left behind " + Files.exists(dir));
    }
}
