// minivm only: HotSpot's compiled code may keep the value that it first saw
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;

/** Before version 53, any method of a class may write its static finals, so compiled code must read them. */
public class OldFinals {
  public static void main(String[] args) {
    for (ClassDesc type : List.of(ConstantDescs.CD_byte, ConstantDescs.CD_int)) {
      var counter = Generated.function(Generated.OLD,
          c -> c.withField("x", type, Generated.STATIC | ClassFile.ACC_FINAL),
          b -> b.getstatic(Generated.T, "x", type).iload(0).putstatic(Generated.T, "x", type).ireturn());
      int stale = 0;
      counter.applyAsInt(0);
      for (int i = 1; i < 10 * Generated.HOT; i++) if (counter.applyAsInt(i % 100) != (i - 1) % 100) stale++;
      System.out.println(type.displayName() + ": " + stale + " stale reads");
    }
  }
}
