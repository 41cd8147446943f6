package dev.docket.internal.web.http;

import dev.docket.explanation.Plan;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryRecord;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Writes responses with Docket's JSON mapper. Each is serialized once to measure it, so that it has
 * a {@code Content-Length} and cannot fail halfway. A long one is not buffered but serialized
 * again, straight to the client.
 */
record JsonResponseConverter(ServerCapacity capacity) implements HttpMessageConverter<Object> {

  @Override
  public boolean canRead(Class<?> type, @Nullable MediaType mediaType) {
    return false;
  }

  @Override
  public Object read(Class<?> type, HttpInputMessage input) {
    throw new UnsupportedOperationException("Bodies are read by @Body, which has limits");
  }

  @Override
  public boolean canWrite(Class<?> type, @Nullable MediaType mediaType) {
    return true;
  }

  @Override
  public List<MediaType> getSupportedMediaTypes() {
    return List.of(MediaType.APPLICATION_JSON);
  }

  @Override
  public void write(Object answer, @Nullable MediaType mediaType, HttpOutputMessage output)
      throws IOException {
    var body = new CountingBuffer();
    Json.MAPPER.writeValue(body, answer);
    if (!body.isBuffered()) {
      reserve(answer, body.length());
    }
    if (output.getHeaders().getContentType() == null) {
      output.getHeaders().setContentType(MediaType.APPLICATION_JSON);
    }
    output.getHeaders().setContentLength(body.length());
    if (body.isBuffered()) {
      body.writeTo(output.getBody());
      return;
    }
    try {
      Json.MAPPER.writeValue(output.getBody(), answer);
    } catch (JacksonIOException disconnected) {
      throw disconnected.getCause();
    }
  }

  private void reserve(Object answer, long bytes) {
    HttpServletRequest request =
        ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes()).getRequest();
    boolean repeatable =
        HttpMethod.GET.matches(request.getMethod())
            || answer instanceof QueryRecord
            || answer instanceof Plan;
    AuthenticationInterceptor.callerIfAny(request)
        .ifPresent(caller -> capacity.reserveResponse(caller.actor(), bytes, repeatable));
  }
}
