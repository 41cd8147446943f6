package dev.docket.test;

import dev.docket.client.DocketClient;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.spring.DocketAutoConfiguration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.ClassUtils;

/** Makes a Spring test's application start its Docket with a {@link DocketFixture}'s settings. */
record DocketContextCustomizer(DocketTest test) implements ContextCustomizer {
  static final class Factory implements ContextCustomizerFactory {
    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
        Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
      DocketTest test =
          TestContextAnnotationUtils.findMergedAnnotation(testClass, DocketTest.class);
      if (test == null) {
        return null;
      }
      if (!ClassUtils.isPresent("dev.docket.runtime.DocketRuntime", testClass.getClassLoader())) {
        throw new IllegalStateException(
            "@DocketTest needs the engine. Add docket-spring-boot-starter in the test scope.");
      }
      return new DocketContextCustomizer(test);
    }
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("docket.effects.deliver", "false");
    // A service that calls a remote Docket gets the embedded one in its place.
    properties.put("docket.enabled", "true");
    properties.put("docket.client.url", "false");
    if (!test.value().isEmpty()) {
      properties.put("docket.blueprint", test.value());
    }
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("docketTest", properties));
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    var fixture = new DocketFixture(test, () -> beans.getBean(DocketRuntime.class));
    beans.registerSingleton("docketFixture", fixture);
    beans.addBeanPostProcessor(new SettingsReplacer(fixture, beans));
  }

  private record SettingsReplacer(DocketFixture fixture, ConfigurableListableBeanFactory beans)
      implements InstantiationAwareBeanPostProcessor {
    /** A Docket that the application makes itself could reach its real store and targets. */
    @Override
    public @Nullable Object postProcessBeforeInstantiation(Class<?> type, String name) {
      if (DocketRuntime.class.isAssignableFrom(type)
          && !DocketAutoConfiguration.class
              .getName()
              .equals(beans.getBeanDefinition(name).getFactoryBeanName())) {
        throw new IllegalStateException(
            "@DocketTest cannot replace the bean '%s'. Define a DocketSettings bean in place of a DocketRuntime."
                .formatted(name));
      }
      if (type == DocketClient.class) {
        throw new IllegalStateException(
            "@DocketTest cannot replace the bean '%s'. Set docket.client.url in place of defining a DocketClient."
                .formatted(name));
      }
      return null;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      return bean instanceof DocketSettings settings ? fixture.replace(settings) : bean;
    }
  }
}
