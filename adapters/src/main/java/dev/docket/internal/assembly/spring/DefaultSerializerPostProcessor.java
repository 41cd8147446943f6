package dev.docket.internal.assembly.spring;

import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Axon's default serializer is XStream, which Docket keeps off the class path. An application that
 * chose no other would fail to start, so it gets Jackson. One that brings XStream is left alone.
 */
public final class DefaultSerializerPostProcessor implements EnvironmentPostProcessor {
  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    if (!ClassUtils.isPresent("com.thoughtworks.xstream.XStream", application.getClassLoader())) {
      Map<String, Object> defaults = Map.of("axon.serializer.general", "jackson3");
      environment.getPropertySources().addLast(new MapPropertySource("docketDefaults", defaults));
    }
  }
}
