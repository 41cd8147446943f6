package dev.docket.simulation;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;

/** Stands between an object and its callers. */
interface Interceptor {
  /**
   * @param call passes the call on
   */
  Object intercept(String method, Object[] arguments, Callable<Object> call) throws Exception;

  static <T> T proxy(Class<T> type, T target, Interceptor interceptor) {
    return type.cast(
        Proxy.newProxyInstance(
            Interceptor.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return interceptor.intercept(
                    method.getName(), arguments, () -> method.invoke(target, arguments));
              } catch (InvocationTargetException failure) {
                throw failure.getCause();
              }
            }));
  }
}
