package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.RecordExplanation;
import dev.docket.delivery.Targets;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.RetryEffect;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each recipient gets one copy, whatever comes of the others. */
class EmailRecipientsTest {
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields: {a: {type: string}, b: {type: string}, c: {type: string}}
                  actions:
                    create:
                      roles: ["*"]
                      effects:
                        mail:
                          adapter: email@1
                          target: post
                          payload: {to: "[self.a, self.b]", cc: self.c, subject: "'s'"}
      """;
  private static final Actor OPERATOR = Actor.of("op", "t", Roles.OPERATOR, Roles.ADMIN);
  private static final SettableClock CLOCK =
      new SettableClock(Instant.parse("2026-03-02T09:00:00Z"));

  @TempDir static Path data;
  private static ScriptedSmtpServer server;
  private static DocketRuntime docket;

  private String effectId;

  @BeforeAll
  static void start() throws IOException {
    server = new ScriptedSmtpServer();
    open();
    docket.call(ApplyDeployment.of(OPERATOR, PROGRAM, "k"));
  }

  private static void open() {
    var target =
        Map.of(
            "post.host", "127.0.0.1",
            "post.port", "" + server.port(),
            "post.security", "none",
            "post.from", "Büro <us@büro.example>");
    docket =
        DocketRuntime.start(
            DocketSettings.of(Location.folder(data)).withClock(CLOCK).with(new Targets(target)));
  }

  @AfterAll
  static void stop() throws IOException {
    docket.close();
    server.close();
  }

  @BeforeEach
  void forget() {
    server.refusals.clear();
    server.copies.clear();
  }

  @Test
  void aRefusalIsShownAndNoRetrySendsASecondCopy() {
    server.refusals.putAll(Map.of("b@x.example", 550, "c@x.example", 450));
    send("a@x.example", "b@x.example", "c@x.example");
    assertThat(server.copies).containsExactly("a@x.example");
    assertThat(effect().status()).isEqualTo("pending");
    assertThat(effect().error())
        .isEqualTo(
            new RecordExplanation.Cause(
                "SMTP_450",
                "Sent to 1 of 3 recipients, but not to to[1] (SMTP_550) or cc[0] (SMTP_450)."));

    docket.close();
    open();
    server.refusals.remove("c@x.example");
    passAMinute();
    assertThat(server.copies).containsExactly("a@x.example", "c@x.example");
    assertThat(effect().status()).isEqualTo("failed");
    assertThat(effect().error().code()).isEqualTo("SMTP_550");

    server.refusals.clear();
    docket.call(new RetryEffect(OPERATOR, effectId));
    docket.deliverDue();
    assertThat(server.copies).containsExactly("a@x.example", "c@x.example", "b@x.example");
    assertThat(effect().status()).isEqualTo("delivered");
  }

  @ParameterizedTest
  @CsvSource({"., 451", "us@xn--bro-hoa.example, 550", "us@xn--bro-hoa.example, 530"})
  void aMessageThatTheServerDidNotTakeIsSentAgainToAll(String refused, int code) {
    server.refusals.putAll(Map.of(refused, code, "b@x.example", 452));
    send("a@x.example", "b@x.example", "c@x.example");
    assertThat(server.copies).isEmpty();
    assertThat(effect().error().message()).startsWith("Sent to 0 of 3").contains("SMTP_" + code);

    server.refusals.clear();
    passAMinute();
    assertThat(server.copies).containsExactly("a@x.example", "b@x.example", "c@x.example");
  }

  @Test
  void aMistypedAddressStopsNoOther() {
    send("a@x.example", "nobody", "c@x.example");
    assertThat(server.copies).containsExactly("a@x.example", "c@x.example");
    assertThat(effect().status()).isEqualTo("failed");
    assertThat(effect().error().message()).contains("to[1] (PAYLOAD_INVALID)");
  }

  @Test
  void anAddressThatIsGivenTwiceGetsOneCopy() {
    send("a@bücher.example", "a@xn--bcher-kva.example", "Ann <A@BÜCHER.example>");
    assertThat(server.copies).containsExactly("a@xn--bcher-kva.example");
    assertThat(effect().status()).isEqualTo("delivered");
  }

  @Test
  void anInternationalDomainKeepsItsOwnSpelling() {
    send("a@faß.example", "Zoë <b@bu\u0308cher.example>", "c@उदाहरण.भारत");
    assertThat(server.copies)
        .containsExactly(
            "a@xn--fa-hia.example", "b@xn--bcher-kva.example", "c@xn--p1b6ci4b4b3a.xn--h2brj9c");
  }

  private void send(String a, String b, String c) {
    var create =
        ActionCommand.of(
            "m.e.create", UUID.randomUUID().toString(), Map.of("a", a, "b", b, "c", c));
    effectId =
        docket
            .call(new ExecuteActions(OPERATOR, ActionRequest.of(create)))
            .effects()
            .get(0)
            .effectId();
    docket.deliverDue();
  }

  private RecordExplanation.Effect effect() {
    return docket.call(new ExplainEffect(OPERATOR, effectId));
  }

  private static void passAMinute() {
    CLOCK.set(CLOCK.instant().plusSeconds(60));
    docket.deliverDue();
  }
}
