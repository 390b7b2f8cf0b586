// minivm only: stock java ignores @weak, so the fallen fruit would stay
import java.lang.ref.WeakReference;
import minivm.weak;

/**
 * A few objects that give a collector something of everything: a cycle of garbage, a weak reference, a weak field, and an
 * old object that comes to hold a young one. See it with {@code minivm-lab watch -o orchard.html -- examples/Orchard.java}.
 */
public class Orchard {
    static final class Tree {
        final String name;
        Tree graft;
        Fruit fruit;
        @weak Fruit fallen;

        Tree(String name) {
            this.name = name;
        }
    }

    record Fruit(int grams) {}

    static Tree oldest;
    static byte[] compost;

    static void plantAndAbandon() {
        Tree elm = new Tree("elm");
        elm.graft = new Tree("ash");
        elm.graft.graft = elm;
    }

    public static void main(String[] args) {
        oldest = new Tree("apple");
        oldest.graft = new Tree("pear");
        oldest.fallen = new Fruit(90);
        plantAndAbandon();
        System.gc();
        System.out.println("the weak field is cleared: " + (oldest.fallen == null));

        // The trees are old now, so only a barrier can tell a minor collection of this fruit.
        oldest.graft.fruit = new Fruit(150);
        WeakReference<Fruit> windfall = new WeakReference<>(new Fruit(70));
        for (int i = 0; i < 2000 && !windfall.refersTo(null); i++) compost = new byte[64 << 10];
        if (!windfall.refersTo(null)) System.gc();
        System.out.println("the weak reference is cleared, and the pear still has " + oldest.graft.fruit);
    }
}
