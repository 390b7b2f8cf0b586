// flags: -XX:-RestrictContended --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/** Fields that are Contended lie a cache line or two from all but those of their own group. */
public class Padding {
    static long offset(Class<?> holder, String field) throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        return (Long) unsafe.getMethod("objectFieldOffset", Class.class, String.class)
            .invoke(unsafe.getMethod("getUnsafe").invoke(null), holder, field);
    }

    static RuntimeVisibleAnnotationsAttribute contended(String group) {
        return RuntimeVisibleAnnotationsAttribute.of(
            Annotation.of(ClassDesc.of("jdk.internal.vm.annotation.Contended"), AnnotationElement.ofString("value", group)));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> padded = MethodHandles.lookup().defineClass(ClassFile.of().build(ClassDesc.of("Padded"), builder -> builder
            .withField("plain", ConstantDescs.CD_long, 0)
            .withField("head", ConstantDescs.CD_long, field -> field.with(contended("ends")))
            .withField("own", ConstantDescs.CD_long, field -> field.with(contended("")))
            .withField("other", ConstantDescs.CD_long, field -> field.with(contended("")))
            .withField("tail", ConstantDescs.CD_long, field -> field.with(contended("ends")))));
        for (String pair : new String[] {"plain head", "head tail", "tail own", "own other"}) {
            String[] names = pair.split(" ");
            System.out.println(pair + " apart: " + (Math.abs(offset(padded, names[0]) - offset(padded, names[1])) > 128));
        }
        System.out.println("a cell is padded: " + (offset(Class.forName("java.util.concurrent.atomic.Striped64$Cell"), "value") > 128));
    }
}
