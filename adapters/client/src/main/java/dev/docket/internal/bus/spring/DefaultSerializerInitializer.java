package dev.docket.internal.bus.spring;

import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Axon's default serializer is XStream, which Docket keeps off the class path. An application that
 * chose no other would fail to start, so it gets Jackson. One that brings XStream is left alone.
 */
public final class DefaultSerializerInitializer
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext application) {
    if (!ClassUtils.isPresent("com.thoughtworks.xstream.XStream", application.getClassLoader())) {
      Map<String, Object> defaults = Map.of("axon.serializer.general", "jackson3");
      application
          .getEnvironment()
          .getPropertySources()
          .addLast(new MapPropertySource("docketDefaults", defaults));
    }
  }
}
