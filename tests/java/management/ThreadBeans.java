import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** What threads hold and wait for, what they have used, and deadlocks. */
public class ThreadBeans {
    static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final ReentrantLock UNCONTENDED = new ReentrantLock();
    static volatile Object sink;

    static class First {}

    static class Second {}

    interface Body {
        void run() throws InterruptedException;
    }

    static Thread start(String name, Body body) {
        return Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                body.run();
            } catch (InterruptedException e) {
                // How the test ends a thread.
            }
        });
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        figures();
        joinedThreadsAreGone();
        busyLocksAreNoDeadlock();
        deadlocks();
        waiting();
    }

    static void figures() throws Exception {
        long self = Thread.currentThread().threadId();
        long total = BEAN.getTotalThreadAllocatedBytes();
        long allocated = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 10_000; i++) sink = new byte[i == 0 ? 5_000_000 : 1000];
        System.out.println("allocated MB: " + (BEAN.getCurrentThreadAllocatedBytes() - allocated) / 1_000_000);

        long started = BEAN.getTotalStartedThreadCount();
        Thread worker = start("worker", () -> {
            sink = new byte[3_000_000];
            while (BEAN.getCurrentThreadCpuTime() < 50_000_000) Thread.onSpinWait();
            Thread.sleep(Long.MAX_VALUE);
        });
        long id = worker.threadId();
        System.out.println("known at once: " + BEAN.getThreadInfo(id).getThreadName());
        await(worker, Thread.State.TIMED_WAITING);
        System.out.println("worker: " + BEAN.getThreadAllocatedBytes(new long[] {self, id})[1] / 1_000_000 + " MB, "
                + (BEAN.getThreadCpuTime(id) >= 50_000_000) + " " + (BEAN.getThreadUserTime(id) >= 0));
        System.out.println("counts: " + (BEAN.getTotalStartedThreadCount() - started) + " "
                + (BEAN.getThreadCount() - BEAN.getDaemonThreadCount()) + " " + (BEAN.getPeakThreadCount() >= BEAN.getThreadCount()));
        worker.interrupt();
        worker.join();
        System.out.println("ended: " + BEAN.getThreadInfo(id) + " " + BEAN.getThreadCpuTime(id) + " "
                + (BEAN.getTotalThreadAllocatedBytes() - total >= 18_000_000));
    }

    static void joinedThreadsAreGone() throws Exception {
        int lingering = 0;
        for (int i = 0; i < 200; i++) {
            Thread brief = Thread.ofPlatform().daemon(false).start(() -> {});
            brief.join();
            if (Arrays.stream(BEAN.getAllThreadIds()).anyMatch(id -> id == brief.threadId())) lingering++;
        }
        System.out.println("lingering: " + lingering);
    }

    /** Each thread takes one lock at a time, so no cycle is real. */
    static void busyLocksAreNoDeadlock() throws Exception {
        Object[] locks = {new First(), new Second()};
        Body body = () -> {
            for (int i = 0; !Thread.interrupted(); i++) {
                synchronized (locks[i % 2]) {
                    Thread.yield();
                }
            }
        };
        List<Thread> threads = List.of(start("a", body), start("b", body), start("c", body));
        int alarms = 0;
        for (int i = 0; i < 100; i++) if (BEAN.findDeadlockedThreads() != null) alarms++;
        System.out.println("false alarms: " + alarms);
        threads.forEach(Thread::interrupt);
    }

    static void lockBoth(Object outer, Object inner, CountDownLatch bothIn) throws InterruptedException {
        synchronized (outer) {
            bothIn.countDown();
            bothIn.await();
            enter(inner);
        }
    }

    static void enter(Object lock) {
        synchronized (lock) {
            sink = lock;
        }
    }

    static void deadlocks() throws Exception {
        Object first = new First();
        Object second = new Second();
        CountDownLatch bothIn = new CountDownLatch(2);
        Thread left = start("left", () -> lockBoth(first, second, bothIn));
        start("right", () -> lockBoth(second, first, bothIn));
        while (BEAN.findMonitorDeadlockedThreads() == null) Thread.sleep(1);
        describe(left);

        Object monitor = new First();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch bothHold = new CountDownLatch(2);
        Thread parker = start("parker", () -> {
            synchronized (monitor) {
                bothHold.countDown();
                bothHold.await();
                lock.lock();
            }
        });
        Thread locker = start("locker", () -> {
            lock.lock();
            UNCONTENDED.lock();
            lockBoth(new Second(), monitor, bothHold);
        });
        while (BEAN.findDeadlockedThreads().length < 4) Thread.sleep(1);
        describe(parker);
        describe(locker);
        System.out.println(names(BEAN.findMonitorDeadlockedThreads()) + " " + names(BEAN.findDeadlockedThreads()));
    }

    static synchronized void waitOn(Object monitor) throws InterruptedException {
        synchronized (monitor) {
            while (true) monitor.wait();
        }
    }

    static void waiting() throws Exception {
        BEAN.setThreadContentionMonitoringEnabled(true);
        Thread waiter = start("waiter", () -> waitOn(new First()));
        await(waiter, Thread.State.WAITING);
        describe(waiter);
        Thread.sleep(20);
        ThreadInfo info = BEAN.getThreadInfo(waiter.threadId(), 1);
        System.out.println(info.getWaitedCount() + " " + (info.getWaitedTime() >= 15) + " " + info.getStackTrace().length);
        System.out.println(Arrays.stream(waiter.getStackTrace()).map(StackTraceElement::getMethodName).limit(4).toList());

        await(Thread.ofVirtual().name("parked").start(ThreadBeans::parkForEver), Thread.State.WAITING);
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        String dump = Files.readString(file);
        for (String part : List.of("\"parked\" virtual WAITING", "parkForEver", "- waiting to lock <ThreadBeans$Second")) {
            System.out.println(part + ": " + dump.contains(part));
        }
    }

    static void parkForEver() {
        while (true) LockSupport.park();
    }

    static List<String> names(long[] ids) {
        return Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    static void describe(Thread thread) {
        ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.threadId()}, true, true)[0];
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                + " of " + info.getLockOwnerName() + ", holds " + Arrays.stream(info.getLockedMonitors())
                        .map(held -> held.getClassName() + " in " + held.getLockedStackFrame().getMethodName()).toList()
                + " and " + info.getLockedSynchronizers().length);
    }
}
