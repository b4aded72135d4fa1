package io.lockstep.hudi.source;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.openjdk.jol.vm.VM;

/**
 * Sets up JOL, with which Hudi measures objects. Left to itself it tries to attach an agent and a
 * debugger to this JVM, says on standard output that it cannot, and then settles for just this.
 */
final class ObjectSizes {
  private ObjectSizes() {}

  static void measureWithoutAgent() {
    try {
      Constructor<?> plain =
          Arrays.stream(Class.forName("org.openjdk.jol.vm.HotspotUnsafe").getDeclaredConstructors())
              .filter(constructor -> constructor.getParameterCount() == 2)
              .findAny()
              .orElseThrow();
      plain.setAccessible(true);
      Method unsafe = VM.class.getDeclaredMethod("tryUnsafe");
      unsafe.setAccessible(true);
      FieldUtils.writeStaticField(
          VM.class, "INSTANCE", plain.newInstance(unsafe.invoke(null), null), true);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This is not the JOL that Lockstep was built with", e);
    }
  }
}
