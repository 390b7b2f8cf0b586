import java.io.File;
import java.io.IOException;
import java.util.*;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Usage: OutsideReader DUMP [ID...]. Prints as JSON what VisualVM's library finds in a dump, and in those objects. */
public class OutsideReader {
    static String object(Map<String, ?> members) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        members.forEach((name, value) -> text.add("\"" + name + "\":" + value));
        return text.toString();
    }

    /** The classes on the way from the object to its root. */
    static String pathOf(Instance instance) {
        StringJoiner names = new StringJoiner(" ", "\"", "\"");
        for (; instance != null && !instance.isGCRoot(); instance = instance.getNearestGCRootPointer())
            names.add(instance.getJavaClass().getName());
        return names.toString();
    }

    public static void main(String[] args) throws IOException {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        Map<String, Integer> counts = new TreeMap<>();
        for (JavaClass type : heap.getAllClasses())
            if (type.getInstancesCount() > 0) counts.merge(type.getName(), type.getInstancesCount(), Integer::sum);
        // It lists Class objects apart from instances.
        counts.merge("java.lang.Class", heap.getAllClasses().size(), Integer::sum);
        Map<String, String> objects = new TreeMap<>();
        for (String id : Arrays.asList(args).subList(1, args.length)) {
            Instance instance = heap.getInstanceByID(Long.decode(id));
            objects.put(id, object(Map.of("bytes", instance.getSize(), "retained_bytes", instance.getRetainedSize(), "path", pathOf(instance))));
        }
        Set<String> methods = new TreeSet<>();
        for (GCRoot root : heap.getGCRoots())
            if (root instanceof ThreadObjectGCRoot thread && thread.getStackTrace() != null)
                for (StackTraceElement call : thread.getStackTrace())
                    methods.add("\"" + call.getClassName() + "." + call.getMethodName() + "\"");
        System.out.println(object(Map.of("counts", object(counts), "objects", object(objects), "methods", methods)));
    }
}
