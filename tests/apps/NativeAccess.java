// flags: --enable-native-access=ALL-UNNAMED
import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.lang.ref.Reference;
import java.util.Arrays;

/** JNA, a JNI library that calls back into Java, also from threads of its own. */
public class NativeAccess {
    public interface Comparison extends Callback {
        int invoke(Pointer left, Pointer right);
    }

    public interface ThreadBody extends Callback {
        Pointer invoke(Pointer argument);
    }

    public interface LibC extends Library {
        void qsort(int[] values, long count, long size, Comparison comparison);

        int pthread_create(long[] thread, Pointer attributes, ThreadBody body, Pointer argument);

        int pthread_join(long thread, Pointer result);
    }

    public static void main(String[] args) {
        LibC libc = Native.load("c", LibC.class);
        int[] values = {3, 1, 2};
        libc.qsort(values, values.length, Integer.BYTES, (left, right) -> left.getInt(0) - right.getInt(0));
        System.out.println(Arrays.toString(values));

        ThreadBody body = argument -> {
            System.out.println(Thread.currentThread().getName().replaceAll("\\d+", "N"));
            return null;
        };
        long[] thread = new long[1];
        libc.pthread_create(thread, null, body, null);
        libc.pthread_join(thread[0], null);
        Reference.reachabilityFence(body);
    }
}
