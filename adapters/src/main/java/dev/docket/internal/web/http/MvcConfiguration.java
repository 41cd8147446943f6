package dev.docket.internal.web.http;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.IdentityProvider;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.MediaType;
import org.springframework.http.converter.ByteArrayHttpMessageConverter;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.StringHttpMessageConverter;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurationSupport;
import org.springframework.web.servlet.handler.MappedInterceptor;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** Configures Spring MVC for Docket's routes: authentication, bodies and JSON responses. */
@Configuration(proxyBeanMethods = false)
public final class MvcConfiguration extends WebMvcConfigurationSupport {
  private final AuthenticationInterceptor authentication;
  private final ServerCapacity capacity;

  MvcConfiguration(IdentityProvider identity, ApplicationUsers users, ServerCapacity capacity) {
    this.capacity = capacity;
    authentication = new AuthenticationInterceptor(identity, users, capacity);
  }

  /** As a bean, it is taken up by every handler mapping, that of WebSockets too. */
  @Bean
  MappedInterceptor authentication() {
    return new MappedInterceptor(null, authentication);
  }

  @Override
  protected void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(authentication);
    resolvers.add(new BodyArgumentResolver(capacity));
  }

  /** Spring's own handlers would come before one that is merely added. */
  @Override
  protected RequestMappingHandlerAdapter createRequestMappingHandlerAdapter() {
    return new RequestMappingHandlerAdapter() {
      @Override
      public void afterPropertiesSet() {
        super.afterPropertiesSet();
        List<HandlerMethodReturnValueHandler> handlers = new ArrayList<>();
        handlers.add(new JsonAnswerWriter(capacity));
        handlers.addAll(requireNonNull(getReturnValueHandlers()));
        setReturnValueHandlers(handlers);
      }
    };
  }

  /** Ignores {@code Accept}, since a 406 after a commit would hide the record from the caller. */
  @Override
  protected void configureContentNegotiation(ContentNegotiationConfigurer negotiation) {
    negotiation.ignoreAcceptHeader(true).defaultContentType(MediaType.ALL);
  }

  @Override
  @SuppressWarnings("removal") // Spring 6, under Boot 3.5, has no other way.
  protected void configureMessageConverters(List<HttpMessageConverter<?>> converters) {
    converters.add(new ByteArrayHttpMessageConverter());
    converters.add(new StringHttpMessageConverter(StandardCharsets.UTF_8));
  }
}
