package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.docket.port.EffectAdapter;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class EmailAdapterTest extends AdapterSuite {
  private final EmailAdapter adapter = new EmailAdapter();
  private final GreenMail server =
      new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());

  EmailAdapterTest() {

    server.start();
    server.setUser("docket@example.com", "docket", "a password");
  }

  @AfterAll
  void stop() {
    server.stop();
  }

  @Override
  protected EffectAdapter adapter() {
    return adapter;
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of(
        "host",
        "127.0.0.1",
        "port",
        "" + server.getSmtp().getPort(),
        "security",
        "none",
        "from",
        "Döcket <docket@example.com>",
        "username",
        "docket",
        "password",
        "a password");
  }

  @Override
  protected String declaration() {
    return "payload: {to: \"actor.tenant + '@example.com'\", subject: self.word, text: self.word}";
  }

  @Override
  protected long arrivals(String tenant) {
    return Stream.of(server.getReceivedMessagesForDomain(tenant))
        .map(message -> header(message, "Message-ID"))
        .distinct()
        .count();
  }

  @Test
  void aUsersTextStaysText() throws Exception {
    attempt(
        "{'to': ['Zoë <"
            + tenant()
            + "@example.com>'], 'subject': 'Grüße\\r\\nBcc: x@example.com', 'text': '<b>é</b>\\n.\\nend'}");
    MimeMessage message = server.getReceivedMessagesForDomain(tenant())[0];
    assertThat(message.getSubject()).isEqualTo("Grüße Bcc: x@example.com");
    assertThat(message.getAllRecipients()).hasSize(1);
    assertThat(message.getContentType()).startsWith("text/plain");
    assertThat(message.getContent().toString().lines()).containsExactly("<b>é</b>", ".", "end");
    assertThat(header(message, "Message-ID")).endsWith("@example.com>");
  }

  @Test
  void anAddressIsOneMailbox() throws Exception {
    for (String to :
        List.of(
            "'a@example.com\\r\\nBcc: b@example.com'",
            "'a@example.com, b@example.com'",
            "'all: a@example.com;'",
            "'nobody'",
            "''",
            "[]",
            "7",
            "null")) {
      assertThat(verdict(attempt("{'subject': 's', 'to': " + to + "}")))
          .as(to)
          .isEqualTo("permanent PAYLOAD_INVALID");
    }
  }

  @Test
  void sendsNothingInTheClearUnlessToldTo() throws Exception {
    String payload = "{'subject': 's', 'to': '" + tenant() + "@example.com'}";
    assertThat(verdict(attempt(payload, "security", ""))).isEqualTo("passing UNREACHABLE");
    assertThat(verdict(attempt(payload, "password", "another"))).isEqualTo("passing SMTP_AUTH");
    assertThat(arrivals(tenant())).isZero();
  }

  @Test
  void aSilentServerDoesNotOutlastAnInterruption() throws Exception {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var call =
          new FutureTask<>(
              () ->
                  attempt(
                      "{'subject': 's', 'to': 'a@example.com'}",
                      "port",
                      "" + silent.getLocalPort()));
      var thread = new Thread(call);
      thread.start();
      try (Socket connection = silent.accept()) {
        thread.interrupt();
        assertThat(verdict(call.get(30, TimeUnit.SECONDS))).startsWith("passing");
        assertThat(connection.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  private static String header(MimeMessage message, String name) {
    try {
      return message.getHeader(name, null);
    } catch (MessagingException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
