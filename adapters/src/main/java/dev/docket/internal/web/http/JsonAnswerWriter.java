package dev.docket.internal.web.http;

import static java.util.Objects.requireNonNull;

import dev.docket.explanation.Plan;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryRecord;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Writes a route's answer with Docket's JSON mapper, without negotiating its type. Each is
 * serialized once to measure it, so that it has a {@code Content-Length} and cannot fail halfway. A
 * long one is not buffered but serialized again, straight to the client.
 */
record JsonAnswerWriter(ServerCapacity capacity) implements HandlerMethodReturnValueHandler {
  /** Bodies that are not JSON, which Spring writes. */
  private static final Set<Class<?>> OTHER =
      Set.of(byte[].class, String.class, Void.class, void.class);

  private static final Map<Method, Boolean> ANSWERS_IN_JSON = new ConcurrentHashMap<>();

  @Override
  public boolean supportsReturnType(MethodParameter returned) {
    return ANSWERS_IN_JSON.computeIfAbsent(
        requireNonNull(returned.getMethod()),
        route -> {
          ResolvableType type = ResolvableType.forMethodReturnType(route);
          return !OTHER.contains(
              (type.toClass() == ResponseEntity.class ? type.getGeneric() : type).toClass());
        });
  }

  @Override
  public void handleReturnValue(
      @Nullable Object returned,
      MethodParameter type,
      ModelAndViewContainer container,
      NativeWebRequest web)
      throws IOException {
    container.setRequestHandled(true);
    HttpServletResponse response = requireNonNull(web.getNativeResponse(HttpServletResponse.class));
    Object answer = returned;
    if (returned instanceof ResponseEntity<?> entity) {
      response.setStatus(entity.getStatusCode().value());
      entity.getHeaders().toSingleValueMap().forEach(response::setHeader);
      answer = entity.getBody();
    }
    if (answer != null) {
      write(answer, requireNonNull(web.getNativeRequest(HttpServletRequest.class)), response);
    }
  }

  private void write(Object answer, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    var body = new CountingBuffer();
    Json.MAPPER.writeValue(body, answer);
    if (!body.isBuffered()) {
      reserve(request, answer, body.length());
    }
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.setContentLengthLong(body.length());
    if (body.isBuffered()) {
      body.writeTo(response.getOutputStream());
      return;
    }
    try {
      Json.MAPPER.writeValue(response.getOutputStream(), answer);
    } catch (JacksonIOException disconnected) {
      throw disconnected.getCause();
    }
  }

  private void reserve(HttpServletRequest request, Object answer, long bytes) {
    boolean repeatable =
        HttpMethod.GET.matches(request.getMethod())
            || answer instanceof QueryRecord
            || answer instanceof Plan;
    AuthenticationInterceptor.callerIfAny(request)
        .ifPresent(caller -> capacity.reserveResponse(caller.actor(), bytes, repeatable));
  }
}
