package dev.docket.internal.web.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.DisconnectedClientHelper;

/**
 * Serves Docket's routes from a Spring context that has no parent. An application's converters,
 * advice and interceptors therefore never touch Docket's routes, nor Docket's the application's.
 */
final class RouteDispatcher extends DispatcherServlet {
  private final ApplicationContext application;
  private final Class<?> configuration;
  private final Supplier<List<Object>> dependencies;

  RouteDispatcher(
      ApplicationContext application, Class<?> configuration, Supplier<List<Object>> dependencies) {
    this.application = application;
    this.configuration = configuration;
    this.dependencies = dependencies;
    setPublishEvents(false);
  }

  @Override
  protected WebApplicationContext createWebApplicationContext(
      @Nullable WebApplicationContext root) {
    var routes = new GenericWebApplicationContext(getServletContext());
    routes.setEnvironment((ConfigurableEnvironment) application.getEnvironment());
    for (Object dependency : dependencies.get()) {
      routes.getBeanFactory().registerSingleton(dependency.getClass().getName(), dependency);
    }
    new AnnotatedBeanDefinitionReader(routes).register(configuration);
    routes.refresh();
    // The routes must hear that the application is stopping while their connections are still open.
    ((ConfigurableApplicationContext) application)
        .addApplicationListener(
            event -> {
              if (event instanceof ContextClosedEvent closed
                  && closed.getApplicationContext().equals(application)) {
                routes.publishEvent(closed);
              }
            });
    return routes;
  }

  @Override
  protected @Nullable ModelAndView processHandlerException(
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Object handler,
      Exception failure)
      throws IOException {
    if (failure instanceof IOException
        && DisconnectedClientHelper.isClientDisconnectedException(failure)) {
      return null;
    }
    if (response.isCommitted() && response.getStatus() >= 400) {
      return null; // The container refused a body that broke off, and writes that answer itself.
    }
    if (response.isCommitted()) {
      // Only a broken connection tells the client that it has half an answer.
      throw new IOException("The answer was cut short", failure);
    }
    ErrorResponseWriter.send(request, response, failure);
    return null;
  }
}
