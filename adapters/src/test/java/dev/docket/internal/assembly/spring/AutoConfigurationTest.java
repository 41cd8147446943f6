package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.docket.api.Docket;
import dev.docket.decision.PolicyQuestion;
import dev.docket.identity.Actor;
import dev.docket.identity.IdentityProvider;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.TestDatabases;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.spring.ActorResolver;
import dev.docket.spring.DocketAutoConfiguration;
import dev.docket.spring.DocketHealthAutoConfiguration;
import dev.docket.spring.DocketHttpAutoConfiguration;
import dev.docket.spring.DocketSecurityAutoConfiguration;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.config.DefaultConfigurer;
import org.axonframework.updates.UpdateChecker;
import org.axonframework.updates.configuration.CommandLineUsagePropertyProvider;
import org.axonframework.updates.detection.TestEnvironmentDetector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Lazy;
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
  void switchedOffItStartsNothing() {
    runner()
        .withPropertyValues("docket.enabled=false", "docket.http.enabled=true")
        .run(
            context ->
                assertThat(context)
                    .doesNotHaveBean(Docket.class)
                    .doesNotHaveBean(ActorResolver.class)
                    .doesNotHaveBean(HealthIndicator.class)
                    .doesNotHaveBean(ServletRegistrationBean.class));
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "docket.db-user=ann, need docket.db",
    "docket.blueprint=classpath:absent, no file or folder classpath:absent",
    "docket.http.spring-security=true, Set docket.tenant"
  })
  void aSettingThatCannotWorkStopsTheStart(String setting, String cause) {
    runner()
        .withPropertyValues(setting)
        .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(cause));
  }

  record Asking(String binding, Docket docket, List<Object> answers)
      implements PolicyAdapter, DisposableBean {
    @Override
    public boolean permits(PolicyQuestion question) {
      return true;
    }

    @Override
    public void destroy() {
      answers.add(docket.call(VerifyLog.by(Actor.of("ann", "t", Roles.ADMIN))).findings());
    }
  }

  @Test
  void anAdapterInjectsDocketAndCanUseItUntilItIsDestroyed() {
    List<Object> answers = new ArrayList<>();
    runner()
        .withInitializer(
            context ->
                ((BeanDefinitionRegistry) context)
                    .registerBeanDefinition(
                        "asking",
                        BeanDefinitionBuilder.genericBeanDefinition(Asking.class)
                            .addConstructorArgValue("asking@1")
                            .addConstructorArgValue(new RuntimeBeanReference(Docket.class))
                            .addConstructorArgValue(answers)
                            .getBeanDefinition()))
        .run(context -> assertThat(context).hasSingleBean(Asking.class));
    assertThat(answers).containsExactly(List.of());
  }

  record Running(@Lazy DocketRuntime docket) implements PolicyAdapter {
    @Override
    public String binding() {
      return "running@1";
    }

    @Override
    public boolean permits(PolicyQuestion question) {
      return true;
    }
  }

  @Test
  void anAdapterInjectsTheRuntimeLazily() {
    var verify = VerifyLog.by(Actor.of("ann", "t", Roles.ADMIN));
    runner()
        .withBean(Running.class)
        .run(
            context ->
                assertThat(context.getBean(Running.class).docket().call(verify).findings())
                    .isEmpty());
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aFirstStartLogsNoWarning(CapturedOutput log) {
    runner().run(context -> assertThat(context).hasNotFailed());

    assertThat(log.getAll()).doesNotContain("WARN");
  }

  @Test
  void healthFollowsAnOutageOfTheStore() {
    String[] url = TestDatabases.postgresUrl().split("\\?user=|&password=");
    String name = url[0].substring(url[0].lastIndexOf('/') + 1);
    String password = url.length > 2 ? url[2] : "";
    runner()
        .withPropertyValues(
            "docket.db=" + url[0] + "?user=overruled",
            "docket.db-user=" + url[1],
            "docket.db-password=" + password)
        .run(
            context -> {
              HealthIndicator docket = context.getBean(HealthIndicator.class);
              assertThat(docket.health().getStatus()).isEqualTo(Status.UP);
              try (Connection admin =
                      DriverManager.getConnection(
                          url[0].replace(name, "postgres"), url[1], password);
                  Statement sql = admin.createStatement()) {
                sql.execute("alter database " + name + " allow_connections false");
                sql.execute(
                    "select pg_terminate_backend(pid) from pg_stat_activity where datname = '"
                        + name
                        + "'");
                await().until(() -> docket.health().getStatus(), Status.DOWN::equals);
                assertThat(docket.health().getDetails()).containsEntry("store", false);
                sql.execute("alter database " + name + " allow_connections true");
              }
              await()
                  .atMost(Duration.ofMinutes(1))
                  .until(() -> docket.health().getStatus(), Status.UP::equals);
            });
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
            AutoConfigurations.of(
                DocketAutoConfiguration.class,
                DocketHttpAutoConfiguration.class,
                DocketHealthAutoConfiguration.class,
                DocketSecurityAutoConfiguration.class))
        .withPropertyValues("docket.data=" + folder);
  }
}
