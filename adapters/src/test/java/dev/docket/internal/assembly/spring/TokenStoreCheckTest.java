package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.client.DocketClientAutoConfiguration;
import dev.docket.spring.DocketAutoConfiguration;
import dev.docket.spring.DocketSagaAutoConfiguration;
import java.nio.file.Path;
import java.sql.SQLException;
import org.axonframework.eventhandling.tokenstore.TokenStore;
import org.axonframework.eventhandling.tokenstore.jdbc.JdbcTokenStore;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.serialization.SerializedType;
import org.axonframework.serialization.Serializer;
import org.axonframework.serialization.json.JacksonSerializer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class TokenStoreCheckTest {
  @TempDir Path data;

  /** Refuses a class where XStream does, which is not on this class path. */
  private static final class Forbidding extends JacksonSerializer {
    Forbidding() {
      super(JacksonSerializer.builder());
    }

    @Override
    public Class<?> classForType(SerializedType type) {
      throw new SecurityException(type.getName());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "docketEvents, docket.enabled=true, docket.client.url=false",
    "docketDomainEvents, docket.enabled=false, docket.client.url=http://127.0.0.1/docket"
  })
  void aSourceIsRefusedOnlyOnceItIsUsedWithAStoreThatForbidsItsToken(
      String source, String embedded, String remote) {
    application(new Forbidding())
        .withPropertyValues(embedded, remote)
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean(source))
                    .hasMessageContainingAll(
                        source, "axon.serializer.general=jackson3", "allowTypes"));
    application(JacksonSerializer.defaultSerializer())
        .withPropertyValues(embedded, remote)
        .run(
            context ->
                assertThat(context.getBean(source)).isInstanceOf(StreamableMessageSource.class));
  }

  private ApplicationContextRunner application(Serializer serializer) {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                DocketAutoConfiguration.class,
                DocketSagaAutoConfiguration.class,
                DocketClientAutoConfiguration.class))
        .withPropertyValues(
            "docket.data=" + data, "docket.client.token=t", "docket.client.events.tenant=t")
        .withBean(
            TokenStore.class,
            () ->
                JdbcTokenStore.builder()
                    .serializer(serializer)
                    .connectionProvider(
                        () -> {
                          throw new SQLException("No token is stored.");
                        })
                    .build());
  }
}
