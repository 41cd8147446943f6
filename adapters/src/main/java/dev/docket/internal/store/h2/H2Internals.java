package dev.docket.internal.store.h2;

import dev.docket.error.StartupException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reaches the private parts of H2 for which it has no setting. */
final class H2Internals {
  private H2Internals() {}

  /** Sets a field, and returns what it held. A static one has no owner. */
  static <T> @Nullable Object replace(
      Class<T> type, String name, @Nullable T owner, @Nullable Object value) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      Object held = field.get(owner);
      field.set(owner, value);
      return held;
    } catch (ReflectiveOperationException otherVersion) {
      throw unsupported(otherVersion);
    }
  }

  /** Calls a method that takes nothing. */
  static <T> void call(Class<T> type, String name, T owner) {
    try {
      Method method = type.getDeclaredMethod(name);
      method.setAccessible(true);
      method.invoke(owner);
    } catch (ReflectiveOperationException otherVersion) {
      throw unsupported(otherVersion);
    }
  }

  private static StartupException unsupported(Exception cause) {
    return new StartupException(
        "Docket does not run on this H2. Depend on docket-spring-boot-starter, or set h2.version to 2.4.240.",
        cause);
  }
}
