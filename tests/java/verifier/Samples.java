import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.function.IntSupplier;

/** Code for Mutants to damage. Between them these use most kinds of instruction and of stack-map frame. */
public final class Samples {
  private Samples() {}

  /** Has no loops and no locks, so that its mutants can be run. */
  public static final class Straight {
    static long total;
    int count;
    Object held;

    Straight(int count, Object held) {
      this.count = count;
      this.held = held;
    }

    static double mix(int a, long b, float c, double d) {
      long shifted = total += b << a;
      return a > 1 ? shifted * c - d : (byte) (a % 3) + (char) b / (d + 1);
    }

    static Number pick(int n) {
      Number boxed;
      switch (n) {
        case 0 -> boxed = Integer.valueOf(n);
        case 1 -> boxed = Long.valueOf(n);
        case 2 -> boxed = null;
        default -> boxed = Double.valueOf(mix(n, n, n, n));
      }
      return boxed;
    }

    public static int run(int n) {
      Straight self = new Straight(n > 1 ? n : -n, n == 2 ? "text" : pick(n));
      long[] longs = {n, 2};
      int[][] grid = new int[2][3];
      Object[] objects = n == 0 ? new String[1] : new Number[1];
      longs[1] += grid[1][2] = self.count++;
      try {
        objects[0] = self.held;
        return ((Number) objects[0]).intValue() / n;
      } catch (ArrayStoreException | ArithmeticException e) {
        return self.held instanceof String text ? text.length() : (int) longs[1];
      } finally {
        total ^= objects.length;
      }
    }
  }

  /** Inherits protected members from another package. */
  public static final class Inheriting extends AbstractList<Object> implements Cloneable {
    private final byte[] bytes;
    private boolean[] seen = new boolean[4];

    Inheriting(int size) {
      this(size > 0 ? new byte[size] : null, new StringBuilder(size == 1 ? "one" : "many"));
    }

    Inheriting(byte[] bytes, CharSequence name) {
      this.bytes = bytes == null ? new byte[name.length()] : bytes.clone();
    }

    @Override
    public Object get(int index) {
      List<Object> list = index > 0 ? new ArrayList<>() : new LinkedList<>();
      Serializable copy = index > 1 ? bytes : "none";
      for (int i = 0; i < bytes.length; i++) {
        if (seen[i & 3]) continue;
        double scaled = bytes[i] * 0.5;
        list.add(scaled > 1 ? copy : this);
      }
      return list;
    }

    @Override
    public int size() {
      synchronized (this) {
        return switch (modCount++) {
          case 10 -> super.hashCode();
          case 1000 -> new Inner().getAsInt();
          default -> bytes.length;
        };
      }
    }

    Object twin(Inheriting other, AbstractList<Object> list) throws CloneNotSupportedException {
      other.removeRange(other.modCount, list.size());
      if (list.isEmpty()) throw new IllegalStateException(String.valueOf(list));
      return other.clone();
    }

    final class Inner implements IntSupplier {
      @Override
      public int getAsInt() {
        return seen.length;
      }
    }
  }

  /** Needs a recent class file. */
  public record Modern(long id, String name) implements Comparable<Modern> {
    @Override
    public int compareTo(Modern other) {
      IntSupplier byName = () -> (name + id).compareTo(other.name);
      return id == other.id ? byName.getAsInt() : Comparable.class.getName().length();
    }
  }
}
