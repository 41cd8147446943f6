package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.port.EffectAdapter;
import dev.docket.port.Target;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.OverridingClassLoader;

class AbsentKafkaClientTest {
  @Test
  void theAdapterNamesTheMissingDependencyAndCloses() throws Exception {
    var loader =
        new OverridingClassLoader(new FilteredClassLoader("org.apache.kafka")) {
          @Override
          protected boolean isEligibleForOverriding(String name) {
            return name.startsWith(KafkaAdapter.class.getPackageName());
          }
        };

    try (var adapter =
        (AutoCloseable)
            loader.loadClass(KafkaAdapter.class.getName()).getConstructor().newInstance()) {
      assertThat(((EffectAdapter) adapter).obstacle(new Target("t", Map.of())))
          .contains("kafka@1 needs the dependency org.apache.kafka:kafka-clients.");
    }
  }
}
