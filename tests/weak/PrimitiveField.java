import minivm.weak;

/** The annotation means nothing on a number. */
public class PrimitiveField {
    @weak long count = 7;

    public static void main(String[] args) {
        PrimitiveField holder = new PrimitiveField();
        System.gc();
        System.out.println("count " + holder.count);
    }
}
