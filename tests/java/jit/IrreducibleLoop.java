import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** A loop with two ways in, which javac never emits. Each copy gets hot through one way before the other is tried. */
public class IrreducibleLoop {
    /** spin(way, count): two blocks that each change a sum, count down and jump to the other. */
    static void spin(CodeBuilder code) {
        Label first = code.newLabel(), second = code.newLabel(), done = code.newLabel();
        code.iconst_1().istore(2).iload(0).ifne(second);
        code.labelBinding(first).iload(2).iconst_3().imul().istore(2).iinc(1, -1).iload(1).ifle(done);
        code.labelBinding(second).iload(2).iload(1).iadd().istore(2).iinc(1, -1).iload(1).ifgt(first);
        code.labelBinding(done).iload(2).ireturn();
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Spinner"), type -> type.withMethodBody(
                "spin", MethodTypeDesc.of(CD_int, CD_int, CD_int), ClassFile.ACC_STATIC, IrreducibleLoop::spin));
        for (int usual = 0; usual < 2; usual++) {
            MethodHandles.Lookup copy = MethodHandles.lookup().defineHiddenClass(bytes, true);
            MethodHandle spin = copy.findStatic(copy.lookupClass(), "spin", MethodType.methodType(int.class, int.class, int.class));
            int sum = 0;
            for (int i = 0; i < 30_000; i++) sum += (int) spin.invokeExact(usual, i % 20);
            System.out.println(sum + " " + (int) spin.invokeExact(1 - usual, 3_000_001));
        }
    }
}
