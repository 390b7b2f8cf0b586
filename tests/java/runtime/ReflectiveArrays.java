import java.lang.reflect.Array;

/** java.lang.reflect.Array: widening, boxing, and each way to misuse it. */
public class ReflectiveArrays {
    public static void main(String[] args) {
        byte[] bytes = {-3};
        char[] chars = {'\uffff'};
        long[] longs = {(1L << 62) + 1};
        Show.value("byte as short", () -> Array.getShort(bytes, 0));
        Show.value("byte as double", () -> Array.getDouble(bytes, 0));
        Show.value("byte as char", () -> Array.getChar(bytes, 0));
        Show.value("char as int", () -> Array.getInt(chars, 0));
        Show.value("char as short", () -> Array.getShort(chars, 0));
        Show.value("long as float", () -> Array.getFloat(longs, 0));
        Show.value("long as int", () -> Array.getInt(longs, 0));
        Show.value("float as double", () -> Array.getDouble(new float[] {0.1f}, 0));
        Show.value("boolean as int", () -> Array.getInt(new boolean[1], 0));
        Show.value("box", () -> Array.get(bytes, 0).getClass());

        double[] doubles = new double[4];
        Array.setByte(doubles, 0, (byte) -1);
        Array.setChar(doubles, 1, '\uffff');
        Array.set(doubles, 2, (short) -7);
        Array.set(doubles, 3, 1.5f);
        Show.value("widened stores", () -> doubles);
        Show.effect("narrowing store", () -> Array.setInt(bytes, 0, 1));
        Show.effect("null into primitives", () -> Array.set(bytes, 0, null));
        Show.effect("string into primitives", () -> Array.set(bytes, 0, "1"));
        Show.effect("wrong class", () -> Array.set(new String[1], 0, 1));
        Show.effect("primitive into references", () -> Array.setInt(new Integer[1], 0, 1));
        Show.value("primitive from references", () -> Array.getInt(new Integer[] {1}, 0));

        Show.value("past the end", () -> Array.get(bytes, 1));
        Show.value("before the start", () -> Array.getInt(bytes, -1));
        Show.value("no array", () -> Array.getLength("text"));
        Show.value("null", () -> Array.getLength(null));

        Show.value("matrix", () -> Array.newInstance(int.class, 2, 1));
        Show.value("of arrays", () -> Array.newInstance(String[].class, 1, 2).getClass());
        Show.value("negative", () -> Array.newInstance(int.class, -1));
        Show.value("negative inside", () -> Array.newInstance(int.class, 0, -2));
        Show.value("of void", () -> Array.newInstance(void.class, 1));
        Show.value("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        Show.value("256 dimensions", () -> Array.newInstance(deepest, 0));
    }
}
