// flags: -Xmx768m
import static common.Stress.*;

import java.util.Arrays;

/** Shapes that defeat recursive or bounded marking: a ten-million-node list, a very wide array, huge primitive arrays. */
public class LongListHugeArrays {
    static final class Node {
        final int id;
        Node next;

        Node(int id, Node next) {
            this.id = id;
            this.next = next;
        }
    }

    public static void main(String[] args) throws Exception {
        // The scale shrinks the shapes below 1 and repeats them above 1.
        int size = Math.min(scaled(args, 10_000_000), 10_000_000);
        for (int round = scaled(args, 1); round > 0; round--) {
            longList(size);
            wideArray(size / 2);
            primitiveArrays(size * 2);
        }
        System.out.println("list, wide array and primitive arrays intact");
        try {
            sink = new long[Integer.MAX_VALUE - 8];
            check(false, "a 16 GB array fitted");
        } catch (OutOfMemoryError expected) {
            System.out.println("impossible array refused");
        }
    }

    static void longList(int length) throws InterruptedException {
        Node head = null;
        for (int i = 0; i < length; i++) head = new Node(i, head);
        Thread collector = start(System::gc);
        Node reversed = null;
        while (head != null) {
            Node rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        collector.join();
        churn(100_000);
        int expected = 0;
        for (Node node = reversed; node != null; node = node.next) check(node.id == expected++, "list out of order");
        check(expected == length, "list cut short");
    }

    static void wideArray(int length) throws InterruptedException {
        Node[] nodes = new Node[length];
        for (int i = 0; i < length; i++) nodes[i] = new Node(i, null);
        Thread collector = start(System::gc);
        Node[] copy = nodes.clone();
        Arrays.fill(nodes, null);
        collector.join();
        for (int i = 0; i < length; i += 1000) copy[i] = new Node(i, copy[i]);
        churn(300_000);
        for (int i = 0; i < length; i++) check(copy[i].id == i, "array element damaged");
    }

    static void primitiveArrays(int length) {
        for (int round = 0; round < 6; round++) {
            long[] array = new long[length + round];
            for (int i = 0; i < array.length; i += 61) {
                check(array[i] == 0, "new array not zeroed");
                array[i] = ~i;
            }
            churn(20_000);
            for (int i = 0; i < array.length; i += 61) check(array[i] == ~i, "array damaged");
        }
    }
}
