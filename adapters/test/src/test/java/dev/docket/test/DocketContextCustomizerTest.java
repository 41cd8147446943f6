package dev.docket.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.runtime.DocketRuntime;
import org.junit.jupiter.api.Test;
import org.springframework.context.support.GenericApplicationContext;

class DocketContextCustomizerTest {
  @Test
  void anApplicationsOwnRuntimeIsNeverStarted() {
    try (var context = new GenericApplicationContext()) {
      context.registerBean(
          "own",
          DocketRuntime.class,
          () -> {
            throw new AssertionError("It was started.");
          });
      new DocketContextCustomizer(SpringDocketTest.class.getAnnotation(DocketTest.class))
          .customizeContext(context, null);

      assertThatThrownBy(context::refresh)
          .rootCause()
          .hasMessageContaining("cannot replace the bean 'own'");
    }
  }
}
