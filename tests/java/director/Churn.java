/**
 * For tests/director/live: allocates, calls System.gc(), waits for a time and for -Dcollections minor collections, and
 * prints the committed and resident megabytes.
 */
public class Churn {
    static volatile Object sink;

    static long collections() {
        return java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().get(0).getCollectionCount();
    }

    public static void main(String[] args) throws Exception {
        System.out.println("main");
        for (int i = 0; i < Integer.parseInt(args[0]) * 1024; i++) sink = new byte[1000];
        System.gc();
        Thread.sleep(Integer.parseInt(args[1]));
        while (Integer.getInteger("collections", 0) > 0 && collections() < Integer.getInteger("collections")) Thread.sleep(10);
        String pages = java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/statm")).split(" ")[1];
        System.out.println((Runtime.getRuntime().totalMemory() >> 20) + " " + Long.parseLong(pages) / 256);
    }
}
