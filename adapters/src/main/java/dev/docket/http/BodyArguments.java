package dev.docket.http;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import tools.jackson.databind.JsonNode;

/** Supplies {@link Body} parameters. Memory is reserved first, and held until the answer is out. */
final class BodyArguments implements HandlerMethodArgumentResolver {
  /** A sender that trickles would otherwise keep its reservation for ever. */
  private static final Duration MAX_UPLOAD = Duration.ofMinutes(2);

  /**
   * This much is read before reserving, so that a short chunked body is not taken for the limit.
   */
  private static final int HEAD_BYTES = 16 << 10;

  private final BodyBudget budget = new BodyBudget(Runtime.getRuntime().maxMemory() / 2);

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.hasParameterAnnotation(Body.class);
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest web,
      @Nullable WebDataBinderFactory binders)
      throws InterruptedException {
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
    JsonNode tree = JsonBodies.parse(body);
    if (!parameter.getParameterType().isInstance(tree)) {
      throw ErrorCode.REQUEST_INVALID.refusal("The body must be a JSON object.");
    }
    return tree;
  }

  private byte[] read(HttpServletRequest request, int maxBytes)
      throws IOException, InterruptedException {
    long declared = request.getContentLengthLong();
    if (declared > maxBytes) {
      throw tooLarge(maxBytes);
    }
    InputStream in = request.getInputStream();
    byte[] body = in.readNBytes(declared < 0 ? HEAD_BYTES : (int) Math.min(declared, HEAD_BYTES));
    boolean more = body.length == HEAD_BYTES;
    long expected = !more ? body.length : declared < 0 ? maxBytes : declared;
    RequestContextHolder.currentRequestAttributes()
        .registerDestructionCallback(
            BodyBudget.class.getName(), budget.reserve(expected), RequestAttributes.SCOPE_REQUEST);
    if (more) {
      body = readRest(body, in, maxBytes);
    }
    if (body.length < declared) {
      throw incomplete();
    }
    return body;
  }

  private static byte[] readRest(byte[] head, InputStream in, int maxBytes) throws IOException {
    long started = System.nanoTime();
    var body = new ByteArrayOutputStream();
    body.writeBytes(head);
    byte[] chunk = new byte[HEAD_BYTES];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      if (body.size() + count > maxBytes) {
        throw tooLarge(maxBytes);
      }
      if (System.nanoTime() - started > MAX_UPLOAD.toNanos()) {
        throw incomplete();
      }
      body.write(chunk, 0, count);
    }
    return body.toByteArray();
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
