import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import minivm.weak;

/**
 * Usage: Aviary ROUNDS. For `minivm-lab watch`: a thread rearranges a few objects of many kinds while another
 * collects. Each round makes two more.
 */
public class Aviary {
    static final class Bird implements Cloneable {
        String song;
        Bird mate;
        @weak Bird rival;
        double wingspan = 0.25;
        char ring = '<';

        Bird hatch() throws CloneNotSupportedException {
            return (Bird) clone();
        }
    }

    static final Bird[] PERCH = new Bird[4];
    static final List<Bird> FLOCK = new ArrayList<>();
    static final ReferenceQueue<Bird> QUEUE = new ReferenceQueue<>();
    static Reference<Bird> soft;
    static Reference<Bird> phantom;
    @weak static Bird visitor;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < PERCH.length; i++) PERCH[i] = new Bird();
        PERCH[0].song = "</script><img src=x>";
        soft = new SoftReference<>(new Bird());
        phantom = new PhantomReference<>(new Bird(), QUEUE);
        visitor = new Bird();
        FLOCK.add(new Bird());
        for (int round = 0; round < Integer.parseInt(args[0]); round++) {
            Thread collector = new Thread(System::gc);
            collector.start();
            for (int turn = 0; turn < 8; turn++) {
                Bird first = PERCH[0];
                System.arraycopy(PERCH, 1, PERCH, 0, PERCH.length - 1);
                PERCH[PERCH.length - 1] = first;
                first.mate = PERCH[turn % 3];
                Thread.sleep(1);
            }
            PERCH[1].rival = new Bird();
            PERCH[2] = PERCH[2].hatch();
            PERCH[2].wingspan += round;
            collector.join();
        }
        System.gc();
    }
}
