package dev.docket.internal.web.http;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.inbound.ReceiveMessage;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import tools.jackson.databind.JsonNode;

/**
 * Supplies {@link Body} parameters. Memory is reserved before the body is read, and held until the
 * response has been sent.
 */
record BodyArgumentResolver(ServerCapacity capacity) implements HandlerMethodArgumentResolver {
  /** Without this limit, a very slow sender would keep its memory reservation for ever. */
  private static final Duration MAX_UPLOAD = Duration.ofMinutes(2);

  /**
   * This much is read before memory is reserved, so that a short chunked body does not reserve the
   * maximum size.
   */
  private static final int HEAD_BYTES = 16 << 10;

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.hasParameterAnnotation(Body.class);
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest web,
      @Nullable WebDataBinderFactory binders) {
    int maxBytes = requireNonNull(parameter.getParameterAnnotation(Body.class)).maxBytes();
    byte[] body;
    try {
      body = read(requireNonNull(web.getNativeRequest(HttpServletRequest.class)), maxBytes);
    } catch (IOException broken) {
      throw incomplete();
    }
    if (parameter.getParameterType() == byte[].class) {
      return body;
    }
    JsonNode tree = JsonBodyParser.parse(body);
    if (!parameter.getParameterType().isInstance(tree)) {
      throw ErrorCode.REQUEST_INVALID.refusal("The body must be a JSON object.");
    }
    return tree;
  }

  private byte[] read(HttpServletRequest request, int maxBytes) throws IOException {
    Actor sender =
        AuthenticationInterceptor.callerIfAny(request)
            .map(Caller::actor)
            .orElseGet(this::admitAnonymous);
    long declared = request.getContentLengthLong();
    if (declared > maxBytes) {
      throw tooLarge(maxBytes);
    }
    InputStream in = request.getInputStream();
    long deadline = System.nanoTime() + MAX_UPLOAD.toNanos();
    var body = new ByteArrayOutputStream();
    byte[] chunk = new byte[declared < 0 ? HEAD_BYTES : (int) Math.min(declared + 1, HEAD_BYTES)];
    boolean more = readPast(HEAD_BYTES, in, chunk, body, deadline);
    long expected = !more ? body.size() : declared < 0 ? maxBytes : declared;
    capacity.reserveBody(sender, expected);
    if (more && readPast(maxBytes, in, chunk, body, deadline)) {
      throw tooLarge(maxBytes);
    }
    if (body.size() < declared) {
      throw incomplete();
    }
    return body.toByteArray();
  }

  /** Waiting for a body holds a thread, so senders without a token share one tenant's part. */
  private Actor admitAnonymous() {
    capacity.admitRequest(ReceiveMessage.SENDER);
    return ReceiveMessage.SENDER;
  }

  /** Reads until the body ends or exceeds the limit. Returns true if it exceeds the limit. */
  private static boolean readPast(
      int limit, InputStream in, byte[] chunk, ByteArrayOutputStream body, long deadline)
      throws IOException {
    while (body.size() <= limit) {
      int count = in.read(chunk);
      if (count < 0) {
        return false;
      }
      if (System.nanoTime() - deadline > 0) {
        throw incomplete();
      }
      body.write(chunk, 0, count);
    }
    return true;
  }

  private static RefusedException incomplete() {
    return ErrorCode.REQUEST_INVALID.refusal("The body did not arrive whole and in time.");
  }

  private static RefusedException tooLarge(int maxBytes) {
    return new RefusedException(
        ErrorCode.TOO_LARGE
            .problem("The body is larger than " + maxBytes + " bytes.")
            .withDetail("maxBytes", maxBytes));
  }
}
