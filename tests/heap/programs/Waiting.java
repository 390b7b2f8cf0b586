import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;

/** Holds a lock, says that it is ready, and ends with its standard input. */
public class Waiting {
    static final Waiting[] SEVEN = new Waiting[7];
    static final ReentrantLock LOCK = new ReentrantLock();

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < SEVEN.length; i++) SEVEN[i] = new Waiting();
        LOCK.lock();
        System.out.println("ready");
        System.in.read();
    }
}
