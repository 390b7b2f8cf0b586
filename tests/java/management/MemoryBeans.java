// flags: -XX:+UseZGC -Xmx128m -Dgiven=é
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.RuntimeMXBean;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.MBeanServer;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** The beans on memory, the collector and the VM, with figures that must follow what the program does. */
public class MemoryBeans {
    static final long MIB = 1 << 20;
    static final String OLD = "ZGC Old Generation";

    public static void main(String[] args) throws Exception {
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        for (GarbageCollectorMXBean bean : collectors) {
            System.out.println(bean.getName() + " " + Arrays.stream(bean.getMemoryPoolNames()).sorted().toList());
        }
        collections(collectors.get(2), collectors.get(3));
        thresholds();
        virtualMachine();
        everyAttribute();
    }

    static MemoryPoolMXBean oldPool() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals(OLD)).findAny().get();
    }

    static BlockingQueue<Notification> listenTo(Object bean) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((notification, _) -> queue.add(notification), null, null);
        return queue;
    }

    static void collections(GarbageCollectorMXBean cycles, GarbageCollectorMXBean pauses) throws Exception {
        BlockingQueue<Notification> notifications = listenTo(cycles);
        long cyclesBefore = cycles.getCollectionCount();
        long pausesBefore = pauses.getCollectionCount();
        byte[] large = new byte[(int) (40 * MIB)];
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println("heap: " + (heap.getUsed() > 40 * MIB) + " " + heap.getMax() / MIB);
        System.out.println("counts: " + (cycles.getCollectionCount() > cyclesBefore) + " "
                + (pauses.getCollectionCount() >= pausesBefore + 3));

        GarbageCollectionNotificationInfo heard;
        do {
            heard = GarbageCollectionNotificationInfo.from((CompositeData) notifications.take().getUserData());
        } while (!heard.getGcCause().equals("System.gc()"));
        GcInfo info = heard.getGcInfo();
        System.out.println(heard.getGcName() + ", " + heard.getGcAction() + ": " + (info.getId() > cyclesBefore) + " "
                + (info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime()) + " "
                + (info.getMemoryUsageAfterGc().get(OLD).getUsed() >= 40 * MIB));
        Reference.reachabilityFence(large);

        large = null;
        System.gc();
        MemoryPoolMXBean old = oldPool();
        System.out.println("dropped: " + (old.getCollectionUsage().getUsed() < 40 * MIB) + " "
                + (cycles.getLastGcInfo().getId() > info.getId()) + ", peak " + (old.getPeakUsage().getUsed() >= 40 * MIB));
        old.resetPeakUsage();
        System.out.println("peak after a reset: " + (old.getPeakUsage().getUsed() >= 40 * MIB));
    }

    static void thresholds() throws Exception {
        BlockingQueue<Notification> notifications = listenTo(ManagementFactory.getMemoryMXBean());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().matches("ZGC.*|Metaspace") && pool.isUsageThresholdSupported() == pool.getName().contains("Young"))
                System.out.println("a wrong kind of threshold in " + pool.getName());
        MemoryPoolMXBean old = oldPool();
        old.setCollectionUsageThreshold(40 * MIB);
        byte[] large = new byte[(int) (40 * MIB)];
        System.gc();
        System.out.println(notifications.take().getType() + " " + old.isCollectionUsageThresholdExceeded());
        old.setCollectionUsageThreshold(0);
        Reference.reachabilityFence(large);
    }

    static void virtualMachine() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("runtime: " + runtime.getInputArguments().contains("-Dgiven=é") + " "
                + (runtime.getPid() == ProcessHandle.current().pid()) + " "
                + (Math.abs(System.currentTimeMillis() - runtime.getStartTime() - runtime.getUptime()) < 60_000));

        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        new Object() {};
        System.out.println("classes: " + (ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() > loaded) + " "
                + (ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > MIB));

        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        flags.setVMOption("SoftMaxHeapSize", Long.toString(64 * MIB));
        for (String name : List.of("MaxHeapSize", "SoftMaxHeapSize", "UseZGC")) {
            System.out.println(name + " " + flags.getVMOption(name).getValue() + " " + flags.getVMOption(name).isWriteable());
        }
        System.out.println("origin " + flags.getVMOption("SoftMaxHeapSize").getOrigin());
    }

    /** As a monitoring tool reads them. */
    static void everyAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (String type : List.of("ClassLoading", "Memory", "OperatingSystem", "Runtime", "Threading")) {
            ObjectName name = new ObjectName("java.lang:type=" + type);
            String[] attributes = Arrays.stream(server.getMBeanInfo(name).getAttributes()).map(each -> each.getName())
                    .toArray(String[]::new);
            System.out.println(type + ": " + server.getAttributes(name, attributes).size() + " of " + attributes.length);
        }
    }
}
