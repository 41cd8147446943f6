package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.docket.api.Query;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Router;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class FaultLogTest {
  private record Ask(Actor actor) implements Query<String> {}

  @Test
  void theCauseIsLoggedUnderTheErrorIdAndGoesNoFurther() {
    var logged = new ListAppender<ILoggingEvent>();
    logged.start();
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Faults.class);
    logger.addAppender(logged);
    var router = new Router();
    router.on(
        Ask.class,
        ask -> {
          throw new IllegalStateException("select * from secrets");
        });

    Throwable answer =
        Faults.unwrap(
            router
                .submit(new Ask(Actor.of("ann", "t")))
                .handle((result, failure) -> failure)
                .join());
    logger.detachAppender(logged);

    Problem problem = ((RefusedException) answer).problem();
    assertThat(answer).hasNoCause();
    assertThat(Json.text(problem)).doesNotContain("secrets");
    assertThat(logged.list)
        .filteredOn(line -> line.getFormattedMessage().contains(problem.metadata().get("errorId")))
        .singleElement()
        .satisfies(
            line ->
                assertThat(line.getThrowableProxy().getMessage())
                    .isEqualTo("select * from secrets"));
  }
}
