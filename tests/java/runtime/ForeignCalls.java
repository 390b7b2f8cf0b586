// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Downcalls and upcalls into the C library. */
@SuppressWarnings("restricted")
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofShared();

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static MemorySegment stub(String name, FunctionDescriptor type) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType()), type, ARENA);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        System.gc();
        return Integer.compare(a.reinterpret(4).get(JAVA_INT, 0), b.reinterpret(4).get(JAVA_INT, 0));
    }

    static MemorySegment runOnNativeThread(MemorySegment argument) {
        System.out.println("a daemon calls up: " + Thread.currentThread().isDaemon() + " " + argument.address());
        return MemorySegment.NULL;
    }

    static void plainCalls() throws Throwable {
        System.out.println(function("pow", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE)).invoke(2.0, 10.0));
        MemorySegment quotient = (MemorySegment) function("div",
            FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_INT, JAVA_INT), JAVA_INT, JAVA_INT)).invoke(ARENA, -17, 5);
        System.out.println(Arrays.toString(quotient.toArray(JAVA_INT)));

        MemorySegment text = ARENA.allocate(32);
        function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE),
            Linker.Option.firstVariadicArg(3)).invoke(text, 32L, ARENA.allocateFrom("%d and %.1f"), 7, 2.5);
        System.out.println(text.getString(0));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        Object status = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, -1);
        System.out.println(status + " errno " + state.get(JAVA_INT, 0));
    }

    static void upcalls() throws Throwable {
        MemorySegment numbers = ARENA.allocateFrom(JAVA_INT, 3, -1, 4, 1, 5);
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
            .invoke(numbers, 5L, 4L, stub("compare", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS)));
        System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));

        MemorySegment id = ARENA.allocate(JAVA_LONG);
        function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG))
            .invoke(id, 0L, stub("runOnNativeThread", FunctionDescriptor.of(ADDRESS, ADDRESS)), 42L);
        function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG)).invoke(id.get(JAVA_LONG, 0), 0L);
    }

    static void criticalCalls() throws Throwable {
        MethodHandle fill = function("memset", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_LONG), Linker.Option.critical(true));
        int wrong = 0;
        for (int round = 1; round < 100; round++) {
            byte[] bytes = new byte[100_000];
            fill.invoke(MemorySegment.ofArray(bytes).asSlice(1), round, bytes.length - 1L);
            if (bytes[0] != 0 || bytes[1] != round || bytes[bytes.length - 1] != round) wrong++;
        }
        System.out.println("arrays wrongly filled: " + wrong);
    }

    /** The reader blocks until after the collection, so that cannot wait for it. */
    static void blockedCall() throws Throwable {
        MemorySegment ends = ARENA.allocate(JAVA_INT, 2);
        function("pipe", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(ends);
        FunctionDescriptor transfer = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);
        MethodHandle read = function("read", transfer);
        MemorySegment received = ARENA.allocate(1);
        Thread reader = Thread.ofPlatform().start(() -> {
            try {
                read.invoke(ends.get(JAVA_INT, 0), received, 1L);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        reader.join(200);
        System.gc();
        function("write", transfer).invoke(ends.get(JAVA_INT, 4), ARENA.allocateFrom("x"), 1L);
        reader.join();
        System.out.println("read " + (char) received.get(JAVA_BYTE, 0));
    }

    public static void main(String[] args) throws Throwable {
        plainCalls();
        upcalls();
        criticalCalls();
        blockedCall();
        ARENA.close();
    }
}
