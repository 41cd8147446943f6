package dev.docket.test;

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

/** Makes a Spring test's application start its Docket with a {@link DocketFixture}'s settings. */
record DocketContextCustomizer(DocketTest test) implements ContextCustomizer {
  static final class Factory implements ContextCustomizerFactory {
    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
        Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
      DocketTest test =
          TestContextAnnotationUtils.findMergedAnnotation(testClass, DocketTest.class);
      return test == null ? null : new DocketContextCustomizer(test);
    }
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    Map<String, Object> properties = new HashMap<>(Map.of("docket.effects.deliver", "false"));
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
    /** A runtime that the application starts itself could open its real store and targets. */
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
      return null;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      return bean instanceof DocketSettings settings ? fixture.replace(settings) : bean;
    }
  }
}
