package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.decision.PolicyQuestion;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.spring.DocketAutoConfiguration;
import dev.docket.spring.DocketHttpAutoConfiguration;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.config.DefaultConfigurer;
import org.axonframework.updates.UpdateChecker;
import org.axonframework.updates.configuration.CommandLineUsagePropertyProvider;
import org.axonframework.updates.detection.TestEnvironmentDetector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.util.ClassUtils;

class AutoConfigurationTest {
  @TempDir Path folder;

  @EnableAutoConfiguration
  static class Bare {}

  record Lenient(String binding) implements PolicyAdapter {
    @Override
    public boolean permits(PolicyQuestion question) {
      return true;
    }
  }

  @Test
  void beansOfAPortAndTheNamedClockAreTakenUpAndHttpIsOff() {
    Clock clock = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    runner()
        .withBean(Lenient.class, () -> new Lenient("lenient@1"))
        .withBean("docketClock", Clock.class, () -> clock)
        .run(
            context -> {
              assertThat(
                      DocketAssembly.of(context.getBean(DocketRuntime.class))
                          .installed()
                          .policies())
                  .containsExactly("lenient@1");
              assertThat(context.getBean(DocketSettings.class).clock()).isSameAs(clock);
              assertThat(context)
                  .doesNotHaveBean(ServletRegistrationBean.class)
                  .doesNotHaveBean(IdentityProvider.class);
            });
  }

  @Test
  void theRootOfAnApplicationIsNotDocketsToTake() {
    runner()
        .withPropertyValues("docket.http.enabled=true", "docket.http.base-path=/")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContaining("The root belongs to the application"));
  }

  @Test
  void axonsUpdateCheckerIsNeverCreated() {
    Path home = folder.resolve("home");
    // Axon makes no checker under JUnit unless forced. Were one made, it would be switched off.
    TestPropertyValues.of(
            TestEnvironmentDetector.AXONIQ_USAGE_FORCE_TEST_ENVIRONMENT + "=true",
            CommandLineUsagePropertyProvider.DISABLED_KEY + "=true",
            "user.home=" + home)
        .applyToSystemProperties(
            () -> {
              assertThat(TestEnvironmentDetector.isTestEnvironment()).isFalse();
              assertThat(
                      DefaultConfigurer.defaultConfiguration()
                          .buildConfiguration()
                          .getComponent(UpdateChecker.class))
                  .isNull();
              try (var application =
                  SpringApplication.run(
                      Bare.class,
                      "--docket.data=" + folder,
                      "--spring.main.web-application-type=none",
                      "--spring.main.banner-mode=off",
                      "--logging.level.root=warn")) {
                assertThat(application.getBeansOfType(CommandGateway.class)).hasSize(1);
                assertThat(application.getBeansOfType(UpdateChecker.class)).isEmpty();
              }
            });
    assertThat(home).doesNotExist();
  }

  @Test
  void neitherXStreamNorAxonServersConnectorComesWithDocket() {
    assertThat(ClassUtils.isPresent("com.thoughtworks.xstream.XStream", null)).isFalse();
    assertThat(
            ClassUtils.isPresent(
                "org.axonframework.axonserver.connector.AxonServerConfiguration", null))
        .isFalse();
  }

  private WebApplicationContextRunner runner() {
    return new WebApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(DocketAutoConfiguration.class, DocketHttpAutoConfiguration.class))
        .withPropertyValues("docket.data=" + folder);
  }
}
