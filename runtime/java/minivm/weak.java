package minivm;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a field that does not keep its object alive. The collector sets the field to null when it would clear a
 * {@link java.lang.ref.WeakReference} to that object, even if the field is final.
 *
 * <p>Read the field once into a local variable, and test that: two reads may differ. On other virtual machines the
 * field is an ordinary, strong one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface weak {}
