package dev.docket.internal.bus.spring;

import dev.docket.api.Request;
import java.lang.reflect.Modifier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.axonframework.common.transaction.NoTransactionManager;
import org.axonframework.common.transaction.TransactionManager;
import org.axonframework.messaging.unitofwork.CurrentUnitOfWork;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Keeps Axon's buses from starting a transaction of the application's around a request to Docket.
 * Docket would not use it, and each waiting caller would hold a connection that a policy may need.
 * A bus starts its transaction before any handler runs, so only its manager can decline.
 *
 * <p>Other calls pass through, so {@code executeInTransaction} in an interceptor still gets one.
 */
public final class BusTransactionPostProcessor implements BeanPostProcessor {
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof TransactionManager) || bean instanceof NoTransactionManager) {
      return bean;
    }
    var proxy = new ProxyFactory(bean);
    proxy.setProxyTargetClass(!Modifier.isFinal(bean.getClass().getModifiers()));
    proxy.addAdvice((MethodInterceptor) BusTransactionPostProcessor::invoke);
    return proxy.getProxy();
  }

  private static @Nullable Object invoke(MethodInvocation call) throws Throwable {
    boolean forDocket =
        call.getMethod().getName().equals("startTransaction")
            && CurrentUnitOfWork.isStarted()
            && Request.class.isAssignableFrom(
                CurrentUnitOfWork.get().getMessage().getPayloadType());
    return forDocket ? NoTransactionManager.INSTANCE.startTransaction() : call.proceed();
  }
}
