package dev.docket.client;

import static dev.docket.client.TillServer.CLIENT;
import static dev.docket.client.TillServer.EMBEDDED;
import static dev.docket.client.TillServer.TABS;
import static dev.docket.client.TillServer.TOKENS;
import static dev.docket.client.TillServer.paid;
import static dev.docket.client.TillServer.pay;
import static dev.docket.client.TillServer.withTab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Request;
import dev.docket.client.LossyProxy.Fault;
import dev.docket.effect.RetryEffect;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.query.QueryRecord;
import dev.docket.query.WatchQuery;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ClientRetryTest {
  private final Actor actor = withTab("a");

  @ParameterizedTest
  @EnumSource(names = {"DROP_ANSWER", "CUT_ANSWER", "GATEWAY_TIMEOUT"})
  void aLostAnswerNeverPaysTwice(Fault fault) throws IOException {
    try (var proxy = new LossyProxy(fault, Fault.BUSY, fault)) {
      ActionRecord record = new DocketClient(proxy.url(), TOKENS).call(pay(actor, "a", "1.10"));

      assertThat(record.deduped()).isTrue();
      assertThat(proxy.connections).hasValue(4);
      assertThat(paid(actor)).isEqualTo("1.10");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STALL_ANSWER", "WITHHOLD_ANSWER"})
  void atTheDeadlineTheCallerGetsTheKeyThatSettlesIt(Fault fault) throws IOException {
    try (var proxy = new LossyProxy(fault)) {
      ExecuteActions payment = pay(actor, "a", "1.10");
      Problem problem =
          refusal(new DocketClient(proxy.url(), TOKENS, Duration.ofSeconds(1)), payment);

      assertThat(problem.code()).isEqualTo("STORE_UNAVAILABLE");
      String key = problem.details().text("idempotencyKey");
      CLIENT.call(new ExecuteActions(actor, payment.request().withKey(key)));
      assertThat(paid(actor)).isEqualTo("1.10");
    }
  }

  @Test
  void aBusyAnswerAfterALostOneDoesNotHideThatItMayHaveCommitted() throws IOException {
    try (var proxy = new LossyProxy(Fault.DROP_ANSWER, Fault.BUSY_FOR_AN_HOUR)) {
      Problem problem = refusal(new DocketClient(proxy.url(), TOKENS), pay(actor, "a", "1.10"));

      assertThat(problem.code()).isEqualTo("STORE_UNAVAILABLE");
      assertThat(problem.details()).containsKey("idempotencyKey");
    }
  }

  @Test
  void aWaitThatEndsAfterTheDeadlineIsNotBegun() throws IOException {
    try (var proxy = new LossyProxy(Fault.BUSY_FOR_AN_HOUR)) {
      Problem problem = refusal(new DocketClient(proxy.url(), TOKENS), pay(actor, "a", "1.10"));

      assertThat(problem.code()).isEqualTo("OVERLOADED");
      assertThat(proxy.connections).hasValue(1);
      assertThat(paid(actor)).isEqualTo("0.00");
    }
  }

  @Test
  void aCommandThatTakesNoKeyIsRepeatedOnlyIfItWasNotHandled() throws IOException {
    try (var proxy = new LossyProxy(Fault.BUSY, Fault.DROP_ANSWER)) {
      Problem problem = refusal(new DocketClient(proxy.url(), TOKENS), new RetryEffect(actor, "e"));

      assertThat(problem.message()).endsWith("gave no answer. The request may have been handled.");
      assertThat(proxy.connections).hasValue(2);
    }
  }

  @Test
  void anUploadThatHasBeenReadIsNotRepeatedEmpty() throws IOException {
    try (var proxy = new LossyProxy(Fault.DROP_ANSWER)) {
      var upload = new UploadFile(actor, "a", "image/png", new ByteArrayInputStream(new byte[9]));

      assertThat(refusal(new DocketClient(proxy.url(), TOKENS), upload).code())
          .isEqualTo("STORE_UNAVAILABLE");
      assertThat(proxy.connections).hasValue(1);
    }
  }

  @Test
  void aLiveQueryOutlastsItsConnectionAndRepeatsNoAnswer() throws Exception {
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    try (var proxy = new LossyProxy();
        var subscription =
            new DocketClient(proxy.url(), TOKENS)
                .call(new WatchQuery(actor, TABS))
                .subscription()) {
      subscription.start(
          new WatchQuery.Listener() {
            @Override
            public CompletableFuture<?> onAnswer(QueryRecord answer) {
              return CompletableFuture.completedFuture(seen.add(answer.rows().get(0).text("paid")));
            }

            @Override
            public void onEnd(Problem problem) {
              seen.add(problem.code());
            }
          });

      EMBEDDED.call(pay(actor, "a", "1.10"));
      assertThat(seen.take()).isEqualTo("1.10");
      proxy.breakConnections();
      EMBEDDED.call(pay(actor, "a", "1.10"));
      assertThat(seen.take()).isEqualTo("2.20");
    }
  }

  private static Problem refusal(DocketClient client, Request<?> request) {
    return catchThrowableOfType(RefusedException.class, () -> client.call(request)).problem();
  }
}
