import java.lang.management.ManagementFactory;

/** Prints each collector's bean after one full collection, with the heap's pools. */
public class Beans {
    public static void main(String[] args) {
        System.gc();
        for (var bean : ManagementFactory.getGarbageCollectorMXBeans())
            System.out.print(bean.getName() + " " + bean.getCollectionCount() + " in " + String.join(", ", bean.getMemoryPoolNames()) + ". ");
    }
}
