// flags: -Xmx16m
/** A class whose initialiser exhausts the heap: later uses still say why it failed. */
public class InitOnFullHeap {
    static Object[] chain;

    static class Table {
        static int rows;

        static {
            while (rows >= 0) chain = new Object[] {chain, null, null};
        }
    }

    public static void main(String[] args) {
        try {
            Table.rows++;
        } catch (OutOfMemoryError first) {
            chain = null;
        }
        try {
            Table.rows++;
        } catch (NoClassDefFoundError later) {
            System.out.println(later.getMessage());
            System.out.println("the cause names the error: " + String.valueOf(later.getCause()).contains("OutOfMemoryError"));
        }
    }
}
