package dev.docket.internal.web.http;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.request.ActorDigest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Demands a user of the application's or a bearer token before any handler that is not {@link
 * Anonymous}, a WebSocket handshake included, and supplies {@link Actor} and {@link Caller}
 * parameters.
 */
record AuthenticationInterceptor(
    IdentityProvider identity, ApplicationUsers users, ServerCapacity capacity)
    implements HandlerInterceptor, HandlerMethodArgumentResolver {
  private static final String SCHEME = "Bearer ";
  private static final String ATTRIBUTE = Caller.class.getName();

  /** Docket does not hear of a sign-out, so a user's stream must connect again after this long. */
  private static final Duration USER_LIFETIME = Duration.ofMinutes(5);

  static Caller caller(HttpServletRequest request) {
    return callerIfAny(request)
        .orElseThrow(() -> new IllegalStateException("The route is anonymous"));
  }

  static Optional<Caller> callerIfAny(HttpServletRequest request) {
    return Optional.ofNullable((Caller) request.getAttribute(ATTRIBUTE));
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    boolean anonymous =
        handler instanceof HandlerMethod route && route.hasMethodAnnotation(Anonymous.class);
    // An asynchronous dispatch completes a request that has already been authenticated.
    if (!anonymous && request.getDispatcherType() != DispatcherType.ASYNC) {
      Caller caller = authenticate(request);
      String meant = request.getHeader(ActorDigest.HEADER);
      if (meant != null) {
        ActorDigest.require(meant, caller.actor());
        response.setHeader(ActorDigest.HEADER, meant);
      }
      capacity.admitRequest(caller.actor());
      request.setAttribute(ATTRIBUTE, caller);
    }
    return true;
  }

  private Caller authenticate(HttpServletRequest request) {
    String token = token(request);
    Optional<Actor> user = users.current();
    if (user.isPresent()) {
      // A browser never adds a bearer token by itself.
      if (token == null) {
        CrossOriginCheck.requireOwnOrigin(request);
      }
      return new Caller(user.get(), Instant.now().plus(USER_LIFETIME));
    }
    if (token == null) {
      String advice =
          users.equals(ApplicationUsers.NONE) ? "Send" : "Sign in to the application, or send";
      throw ErrorCode.UNAUTHENTICATED.refusal(
          advice + " a token as 'Authorization: Bearer <token>'.");
    }
    return identity.verify(token);
  }

  private static @Nullable String token(HttpServletRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    return header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        ? header.substring(SCHEME.length()).strip()
        : null;
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.getParameterType() == Actor.class
        || parameter.getParameterType() == Caller.class;
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest web,
      @Nullable WebDataBinderFactory binders) {
    Caller caller = caller(requireNonNull(web.getNativeRequest(HttpServletRequest.class)));
    return parameter.getParameterType() == Caller.class ? caller : caller.actor();
  }
}
