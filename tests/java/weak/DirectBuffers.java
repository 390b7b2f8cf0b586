// flags: -XX:MaxDirectMemorySize=16m
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;

/** Memory outside the heap comes back when its owner dies. */
public class DirectBuffers {
    public static void main(String[] args) throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < 40; i++) sum += ByteBuffer.allocateDirect(4 << 20).put(0, (byte) i).get(0);
        System.out.println("ten times the limit allocated: " + sum);

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        cleaned.await();
        System.out.println("cleaner ran");
    }
}
