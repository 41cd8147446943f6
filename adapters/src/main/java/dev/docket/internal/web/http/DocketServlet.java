package dev.docket.internal.web.http;

import dev.docket.internal.support.Correlation;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;

/**
 * Docket's routes as a servlet. It wraps its {@link RouteDispatcher}, since with a second {@code
 * DispatcherServlet} Spring Security 6 fails on each of the application's own path patterns.
 */
public final class DocketServlet extends HttpServlet {
  private final RouteDispatcher routes;
  private final CorsPolicy cors;

  /**
   * Creates the servlet.
   *
   * @param configuration imports the routes
   * @param dependencies the only objects that can be injected into the routes
   */
  public DocketServlet(
      ApplicationContext application, Class<?> configuration, Supplier<List<Object>> dependencies) {
    routes = new RouteDispatcher(application, configuration, dependencies);
    cors = new CorsPolicy(application.getEnvironment());
  }

  @Override
  public void init() throws ServletException {
    routes.init(getServletConfig());
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    DocketHeaders.setSecurityHeaders(response);
    String outer = Correlation.swap(DocketHeaders.correlationId(request));
    try {
      if (!cors.answers(request, response)) {
        routes.service(new StrictUrlRequest(request), response);
      }
    } catch (ServletException | RuntimeException failure) {
      ErrorResponseWriter.send(request, response, failure);
    } finally {
      Correlation.swap(outer);
    }
  }

  @Override
  public void destroy() {
    routes.destroy();
  }
}
