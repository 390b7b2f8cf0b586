import java.lang.classfile.CodeBuilder;
import java.lang.constant.ConstantDescs;
import java.util.List;
import java.util.function.Consumer;

/** The messages of JEP 358. This file is compiled without local names; the generated classes supply some. */
public class NullMessages {
  static NullMessages nobody;
  static int sink;

  NullMessages self = this;
  NullMessages none;
  NullMessages[][] grid = {{this, null}};
  long wide;
  int zero;

  NullMessages find(long key, String name, Object[] rest, StringBuilder log, List<String> list) {
    return null;
  }

  static <T> T nothing() {
    return null;
  }

  static void show(Runnable action) {
    try {
      action.run();
      System.out.println("no exception");
    } catch (NullPointerException e) {
      System.out.println(e.getMessage());
    }
  }

  static void showGenerated(Consumer<CodeBuilder> pushNull) {
    show(() -> Generated.function(Generated.NEW, pushNull.andThen(b -> b.arraylength().ireturn())).applyAsInt(0));
  }

  static int parameter(long first, NullMessages second) {
    return second.zero;
  }

  static int hot(NullMessages object) {
    return object.self.zero;
  }

  static int overwritten(NullMessages parameter) {
    parameter = null;
    return parameter.zero;
  }

  static void actions(byte[] bytes, char[] chars, double[] doubles, Object[] objects, Error error) {
    show(() -> sink = bytes[0]);
    show(() -> chars[0] = 'x');
    show(() -> doubles[0] = 1);
    show(() -> objects[0].hashCode());
    show(() -> sink = objects.length);
    show(() -> nobody.wide = 1);
    show(() -> {
      throw error;
    });
    show(() -> {
      synchronized (nobody) {
        sink++;
      }
    });
  }

  void causes(int index, boolean flag) {
    show(() -> parameter(0, null));
    show(() -> overwritten(this));
    show(() -> self.none.zero++);
    show(() -> self.self.self.self.self.self.none.zero++);
    show(() -> grid[0][0].grid[0][0].self.none.zero++);
    show(() -> grid[zero][index].zero++);
    show(() -> grid[0][index + zero].zero++);
    show(() -> new NullMessages().none.zero++);
    show(() -> (flag ? none : nobody).zero++);
    show(() -> find(0, "", null, null, null).find(0, "", null, null, null));
    show(() -> NullMessages.<String>nothing().length());
    show(() -> NullMessages.<List<String>>nothing().add(""));
    show(() -> sink = NullMessages.<Integer>nothing());
  }

  public static void main(String[] args) {
    actions(null, null, null, null, null);
    new NullMessages().causes(1, true);
    show(() -> {
      throw new NullPointerException();
    });
    show(() -> {
      throw new NullPointerException("its own");
    });

    showGenerated(b -> b.aconst_null());
    showGenerated(b -> b.aconst_null().iconst_0().swap().dup_x1());
    showGenerated(b -> b.aconst_null().astore(300).aload(300));
    showGenerated(b -> b.aconst_null().astore(1)
        .localVariable(1, "named", ConstantDescs.CD_int.arrayType(), b.newBoundLabel(), b.endLabel()).aload(1));
    showGenerated(b -> b.ldc(ConstantDescs.NULL).checkcast(ConstantDescs.CD_int.arrayType()));

    NullMessages present = new NullMessages();
    for (int i = 0; i < Generated.HOT; i++) sink += hot(present);
    show(() -> hot(null));
  }
}
