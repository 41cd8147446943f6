package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.api.Docket;
import dev.docket.client.DocketClient;
import dev.docket.client.DocketClientAutoConfiguration;
import dev.docket.client.TokenSupplier;
import dev.docket.spring.DocketAutoConfiguration;
import dev.docket.spring.DocketSagaAutoConfiguration;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** No test here sends a request. */
class ClientSettingsTest {
  private final ApplicationContextRunner unset =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(DocketClientAutoConfiguration.class));
  private final ApplicationContextRunner application =
      unset.withPropertyValues("docket.client.url=http://127.0.0.1/docket");

  @Test
  void thereIsNoClientWithoutAUrl() {
    unset.run(context -> assertThat(context).doesNotHaveBean(DocketClient.class));
  }

  @Test
  void tokensComeFromExactlyOnePlace() {
    for (var refused :
        new ApplicationContextRunner[] {
          application,
          application.withPropertyValues("docket.client.token=t", "docket.client.secret=s")
        }) {
      refused.run(
          context ->
              assertThat(context).getFailure().hasMessageContaining("Set one of docket.client"));
    }
    application
        .withBean(TokenSupplier.class, () -> actor -> "t")
        .run(context -> assertThat(context).hasSingleBean(DocketClient.class));
  }

  @Test
  void besideAnEmbeddedDocketTheClientMustLeaveItTheBuses(@TempDir Path folder) {
    Path data = folder.resolve("data");
    ApplicationContextRunner both =
        application
            .withConfiguration(
                AutoConfigurations.of(
                    DocketAutoConfiguration.class, DocketSagaAutoConfiguration.class))
            .withPropertyValues("docket.client.token=t", "docket.data=" + data);

    both.run(
        context ->
            assertThat(context)
                .getFailure()
                .hasMessageContainingAll("docket.enabled=false", "docket.client.subscribe=false"));
    both.withPropertyValues("docket.enabled=false")
        .run(context -> assertThat(context.getBean(Docket.class)).isInstanceOf(DocketClient.class));
    assertThat(data).doesNotExist();

    both.withPropertyValues("docket.client.subscribe=false")
        .run(
            context -> {
              assertThat(context).hasSingleBean(DocketClient.class);
              assertThat(context.getBean(Docket.class)).isInstanceOf(LazyDocket.class);
            });
  }

  @Test
  void axonIsOptional() {
    application
        .withPropertyValues("docket.client.token=t")
        .withClassLoader(new FilteredClassLoader("org.axonframework"))
        .run(
            context ->
                assertThat(context)
                    .hasSingleBean(DocketClient.class)
                    .doesNotHaveBean("docketSubscriptions"));
  }

  @Test
  void onlyAnApplicationThatFollowsEventsNeedsATenant() {
    application
        .withPropertyValues("docket.client.token=t")
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean("docketDomainEvents"))
                    .hasMessageContaining("Set docket.client.events.tenant"));
  }
}
