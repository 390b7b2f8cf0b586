// minivm only: stock java throws the error some time after the access
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Every way of touching a mapped file beyond its end gives an InternalError, in compiled code too. */
public class TruncatedFiles {
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static final int SIZE = 1 << 16, FAR = 1 << 15;
    static final int[] COUNTS = new int[256];

    static void count(ByteBuffer buffer) {
        for (int i = 0; i < 4; i++) COUNTS[buffer.get(FAR + i) & 0xff]++;
    }

    static void warm(Consumer<ByteBuffer> access, ByteBuffer buffer) {
        for (int i = 0; i < 25_000; i++) access.accept(buffer);
    }

    public static void main(String[] args) throws IOException {
        Map<String, Consumer<ByteBuffer>> accesses = new LinkedHashMap<>();
        accesses.put("read", TruncatedFiles::count);
        accesses.put("write", buffer -> buffer.putLong(FAR, 1));
        accesses.put("update", buffer -> INTS.getAndAdd(buffer, FAR, 1));
        // This one is compiled before any file is mapped.
        warm(accesses.get("read"), ByteBuffer.allocateDirect(SIZE));

        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            accesses.values().forEach(access -> warm(access, mapped));
            accesses.put("copy", buffer -> buffer.get(0, new byte[SIZE]));
            accesses.put("compare", buffer -> buffer.mismatch(ByteBuffer.allocate(SIZE)));
            file.truncate(4096);
            accesses.forEach((name, access) -> {
                try {
                    access.accept(mapped);
                } catch (InternalError e) {
                    System.out.println(name + ": " + e.getMessage());
                }
            });
            System.out.println("what is left of the file: " + mapped.get(0));
        }
    }
}
