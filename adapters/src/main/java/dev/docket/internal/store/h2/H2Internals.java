package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StartupException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reaches the private parts of H2 for which it has no setting. */
final class H2Internals {
  private interface Access<R extends @Nullable Object> {
    R run() throws ReflectiveOperationException;
  }

  private H2Internals() {}

  static Class<?> type(String name) {
    return access(() -> Class.forName(name));
  }

  static Field field(Class<?> type, String name) {
    Field field = access(() -> type.getDeclaredField(name));
    field.setAccessible(true);
    return field;
  }

  static Method method(Class<?> type, String name, Class<?>... parameters) {
    Method method = access(() -> type.getDeclaredMethod(name, parameters));
    method.setAccessible(true);
    return method;
  }

  static Object read(Field field, Object owner) {
    return access(() -> requireNonNull(field.get(owner)));
  }

  /** Sets a field, and returns what it held. A static one has no owner. */
  static <T> @Nullable Object replace(
      Class<T> type, String name, @Nullable T owner, @Nullable Object value) {
    Field field = field(type, name);
    return H2Internals.<@Nullable Object>access(
        () -> {
          Object held = field.get(owner);
          field.set(owner, value);
          return held;
        });
  }

  static @Nullable Object call(Method method, Object owner, Object... arguments) {
    return H2Internals.<@Nullable Object>access(() -> method.invoke(owner, arguments));
  }

  private static <R extends @Nullable Object> R access(Access<R> access) {
    try {
      return access.run();
    } catch (InvocationTargetException failure) {
      throw new IllegalStateException(failure.getCause());
    } catch (ReflectiveOperationException otherVersion) {
      throw new StartupException(
          "Docket does not run on this H2. Depend on docket-spring-boot-starter, or set h2.version to 2.4.240.",
          otherVersion);
    }
  }
}
