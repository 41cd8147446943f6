package dev.docket.internal.action.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRequest;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.RefusalOutline;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RefusalQuotaTest {
  private static final Actor CLERK = Actor.of("cleo", "t", "clerk");
  private static final Actor STRANGER = Actor.of("stan", "t", "unheardOf");

  private long nanos;
  private final RefusalQuota quota = new RefusalQuota(() -> nanos);

  @Test
  void smallRefusalsStopAtTheActorsAllowanceAndStartAgainWithTime() {
    assertThat(bytesUntilOverloaded(STRANGER, 10)).isBetween(1L << 20, 4L << 20);
    assertThat(bytesUntilOverloaded(CLERK, 15_000)).isBetween(32L << 20, 64L << 20);

    nanos += TimeUnit.MINUTES.toNanos(1);

    assertThat(bytesUntilOverloaded(STRANGER, 10)).isBetween(1L, 61L << 10);
    assertThat(bytesUntilOverloaded(CLERK, 15_000)).isBetween(1L, 61L << 14);
  }

  @Test
  void aLargerRefusalIsKeptWholeOnlyFromASmallPartOfTheAllowance() {
    Attempt large = refusal(CLERK, 200_000);
    int whole = 0;
    for (int sent = 0; sent < 100; sent++) {
      whole += fit(large).journal().abridged() == null ? 1 : 0;
    }

    assertThat(whole).isEqualTo(20);
    assertThat(fit(refusal(CLERK, 10)).journal().abridged()).isNull();
  }

  @Test
  void docketsOwnRefusalsAreAlwaysRecorded() {
    Attempt own = refusal(Actor.system("t"), 15_000);
    for (int sent = 0; sent < 500; sent++) {
      assertThat(fit(own)).isSameAs(own);
    }
  }

  private long bytesUntilOverloaded(Actor actor, int characters) {
    Attempt whole = refusal(actor, characters);
    long each = Json.bytes(whole).length;
    for (long bytes = 0; ; bytes += each) {
      try {
        assertThat(fit(whole)).isSameAs(whole);
      } catch (RefusedException refused) {
        assertThat(refused.problem().code()).isEqualTo("OVERLOADED");
        return bytes;
      }
    }
  }

  private Attempt fit(Attempt whole) {
    return quota.fit(
        whole,
        List.of("clerk"),
        () -> RefusalOutline.of(whole, RecordedReads.NONE, Trace.OFF, null));
  }

  private static Attempt refusal(Actor actor, int characters) {
    var order =
        new Submission.Command(
            "m.e.f.a", "i", null, Json.object().put("text", "x".repeat(characters)), Map.of());
    var request = new Submission(List.of(order), ActionRequest.Atomicity.REQUEST, 0, null);
    return new Attempt(
        new ActionSeed(
            request,
            actor,
            Instant.EPOCH,
            1,
            "r",
            LanguageVersion.LATEST,
            null,
            null,
            null,
            null,
            List.of(),
            RecordedReads.NONE,
            false),
        ActionJournal.denied(ErrorCode.ACCESS_DENIED.problem("No.")),
        0,
        0);
  }
}
