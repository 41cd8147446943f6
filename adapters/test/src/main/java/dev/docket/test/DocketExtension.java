package dev.docket.test;

import dev.docket.api.Docket;
import dev.docket.internal.assembly.spring.ProgramLocation;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.springframework.core.io.DefaultResourceLoader;

/** Starts and closes the Docket of a test that has no Spring context. */
final class DocketExtension implements ParameterResolver, AfterEachCallback, AfterAllCallback {
  private static final String SPRING =
      "org.springframework.test.context.junit.jupiter.SpringExtension";
  private static final Namespace NAMESPACE = Namespace.create(DocketExtension.class);

  private static final class Running {
    private final DocketFixture fixture;
    private final DocketRuntime runtime;

    Running(DocketTest test) {
      if (test.value().isEmpty()) {
        throw new ExtensionConfigurationException(
            "Name the program, as in @DocketTest(\"classpath:shop.yaml\").");
      }
      ProgramSource program = ProgramLocation.read(test.value(), new DefaultResourceLoader());
      fixture = new DocketFixture(test, this::runtime);
      runtime = DocketRuntime.start(fixture.replace(DocketSettings.of(Location.memory())));
      try {
        runtime.deployFile(program);
      } catch (RuntimeException refused) {
        runtime.close();
        throw refused;
      }
    }

    DocketRuntime runtime() {
      return runtime;
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return (type == Docket.class || type == DocketFixture.class) && !usesSpring(context);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    ExtensionContext annotated =
        classes(context).filter(each -> annotation(each).isPresent()).findFirst().orElseThrow();
    DocketTest test = annotation(annotated).orElseThrow();
    if (!test.shared() && context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "Each test has its own Docket. Take it in a test or a @BeforeEach method, or set shared = true.");
    }
    ExtensionContext owner = test.shared() ? annotated : context;
    Running running = owner.getStore(NAMESPACE).get(owner.getUniqueId(), Running.class);
    if (running == null) {
      running = new Running(test);
      owner.getStore(NAMESPACE).put(owner.getUniqueId(), running);
    }
    return parameter.getParameter().getType() == Docket.class ? running.runtime : running.fixture;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    afterAll(context);
    classes(context)
        .map(each -> each.getStore(NAMESPACE).get(each.getUniqueId(), Running.class))
        .flatMap(Stream::ofNullable)
        .forEach(shared -> shared.fixture.reset());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Running running = context.getStore(NAMESPACE).remove(context.getUniqueId(), Running.class);
    if (running != null) {
      running.runtime.close();
    }
  }

  /** The contexts of the test's class and of those around it, innermost first. */
  private static Stream<ExtensionContext> classes(ExtensionContext context) {
    return Stream.iterate(
            context,
            each -> each.getTestClass().isPresent(),
            each -> each.getParent().orElseThrow())
        .filter(each -> each.getTestMethod().isEmpty());
  }

  private static Optional<DocketTest> annotation(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getTestClass(), DocketTest.class);
  }

  private static boolean usesSpring(ExtensionContext context) {
    return classes(context)
        .map(
            each ->
                AnnotationSupport.findRepeatableAnnotations(each.getTestClass(), ExtendWith.class))
        .flatMap(List::stream)
        .flatMap(extensions -> Stream.of(extensions.value()))
        .anyMatch(extension -> extension.getName().equals(SPRING));
  }
}
