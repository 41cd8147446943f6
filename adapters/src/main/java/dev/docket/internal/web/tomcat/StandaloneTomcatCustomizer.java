package dev.docket.internal.web.tomcat;

import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.ErrorResponseWriter;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Configures the standalone server's Tomcat. An embedding application's is never changed. */
@Component(StandaloneTomcatCustomizer.BEAN)
public final class StandaloneTomcatCustomizer
    implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  public static final String BEAN = "docketOwnTomcat";

  private static final int MAX_HEADER_BYTES = 32 << 10;

  /** A client that is still sending sees its refusal only if the rest of its body is read. */
  private static final int MAX_DISCARDED_BYTES = 4 * Body.LARGE_BYTES;

  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    factory.setProtocol(RequestDeadlineProtocol.class.getName());
    factory.addConnectorCustomizers(
        connector -> {
          // Ids are free text, and no path here is ever a file's.
          connector.setEncodedSolidusHandling("passthrough");
          connector.setEncodedReverseSolidusHandling("passthrough");
          var http = (AbstractHttp11Protocol<?>) connector.getProtocolHandler();
          http.setMaxHttpRequestHeaderSize(MAX_HEADER_BYTES);
          http.setMaxSwallowSize(MAX_DISCARDED_BYTES);

          http.setContinueResponseTiming("onRead");
          http.setMaxKeepAliveRequests(-1);
        });
    factory.addContextCustomizers(
        context ->
            ((StandardHost) context.getParent())
                .setErrorReportValveClass(JsonErrorValve.class.getName()));
  }

  /** Writes the error envelope for requests that Tomcat refuses itself. Instantiated by name. */
  public static final class JsonErrorValve extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
      if (response.getStatus() >= 400
          && response.getContentWritten() == 0
          && response.setErrorReported()) {
        if (failure != null && response.getStatus() == 500) {
          ErrorResponseWriter.send(request, response, failure);
        } else {
          ErrorResponseWriter.send(
              request, response, ErrorResponseWriter.problemForStatus(response.getStatus()));
        }
      }
    }
  }
}
