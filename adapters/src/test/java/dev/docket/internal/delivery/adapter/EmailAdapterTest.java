package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.docket.file.FileContent;
import dev.docket.port.Delivery;
import dev.docket.port.DeliveryFiles;
import dev.docket.port.EffectAdapter;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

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
  void noPartOfAMailArrivesIfItsAttachmentIsDamaged() throws Exception {
    Delivery plain =
        delivery("{'to': '" + tenant() + "@example.com', 'subject': 's', 'attachments': {}}");
    var damaged =
        new Delivery(
            plain.effectId(),
            plain.tenant(),
            plain.name(),
            plain.action(),
            plain.instanceId(),
            plain.recordId(),
            plain.correlationId(),
            plain.actor(),
            plain.plannedAt(),
            plain.target(),
            plain.payload(),
            1,
            plain.timeout(),
            List.of(),
            plain.resultFilter(),
            null,
            new DamagedFile("a.bin", "application/zip", 100_001, ""),
            null);

    assertThat(verdict(adapter.deliver(damaged))).isEqualTo("passing FILE_UNREADABLE");
    assertThat(server.getReceivedMessagesForDomain(tenant())).isEmpty();
  }

  private record DamagedFile(String name, String mediaType, long bytes, String sha256)
      implements FileContent, DeliveryFiles {
    @Override
    public InputStream open() throws IOException {
      InputStream closed = InputStream.nullInputStream();
      closed.close();
      return new SequenceInputStream(new ByteArrayInputStream(new byte[100_000]), closed);
    }

    @Override
    public Optional<FileContent> find(JsonNode value) {
      return Optional.of(this);
    }

    @Override
    public String store(String fileName, String type, InputStream content) {
      throw new UnsupportedOperationException();
    }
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
