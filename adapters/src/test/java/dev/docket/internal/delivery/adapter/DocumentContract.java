package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.api.Docket;
import dev.docket.delivery.Targets;
import dev.docket.file.FetchFile;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.fixtures.conformance.DocketSuite;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A template's way to a stored PDF and a mailbox. */
abstract class DocumentContract extends DocketSuite {
  private static final String CLERK = "clerk";
  private static final String PROGRAM =
      """
      blueprint: documents
      roles: [clerk]
      modules:
        m:
          templates:
            letter: <p>Dear {{name}}, first edition</p>
          entities:
            person:
              facets:
                identity:
                  fields:
                    name: {type: string, personal: true}
                    pdf: {type: file, personal: true}
                  actions:
                    create:
                      roles: [clerk]
                      effects:
                        print:
                          adapter: pdf@1
                          template: letter
                          payload: {name: self.name, fileName: "'To ' + self.name"}
                          onSuccess: {action: send, id: self.id, payload: {pdf: result.file}}
                    send:
                      roles: ["docket:system"]
                      input: {pdf: {type: file, required: true}}
                      set: {pdf: input.pdf}
                      effects:
                        mail:
                          adapter: email@1
                          target: mail
                          template: letter
                          payload: {to: "actor.tenant + '@example.com'", subject: "'Hello'", name: self.name, attachments: self.pdf}
                    greet:
                      roles: [clerk]
                      effects:
                        print:
                          adapter: pdf@1
                          template: letter
                          payload: {name: self.name, fileName: self.name}
                          onSuccess: {action: relay, id: self.id, payload: {pdf: result.file}}
                    relay:
                      roles: ["docket:system"]
                      input: {pdf: {type: file, required: true}}
                      effects:
                        mail:
                          adapter: email@1
                          target: mail
                          payload: {to: "actor.tenant + '@example.com'", subject: input.pdf.name, attachments: input.pdf}
                    forward:
                      roles: [clerk]
                      input: {files: {type: list, of: {type: file}}}
                      effects:
                        mail:
                          adapter: email@1
                          target: mail
                          payload:
                            to: actor.tenant + '@example.com'
                            subject: "'Files'"
                            attachments: "has(input.files) ? dyn(input.files) : [{'name': 'x', 'mediaType': 'a/b', 'bytes': self.pdf.bytes, 'sha256': self.pdf.sha256}]"
                    erase: {roles: [clerk]}
              projections:
                all: {roles: [clerk], fields: [name, pdf]}
      """;

  private final GreenMail server =
      new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());

  abstract DatabaseVendor vendor();

  @Override
  protected Docket start(Clock clock, List<Object> adapters) {
    DocketSettings settings = DocketSettings.of(TestDatabases.create(vendor()));
    server.start();
    var mail =
        Map.of(
            "mail.host",
            "127.0.0.1",
            "mail.port",
            "" + server.getSmtp().getPort(),
            "mail.security",
            "none",
            "mail.from",
            "docket@example.com");
    return TestRuntimes.start(settings.with(new Targets(mail)), clock, adapters);
  }

  @AfterAll
  void stop() {
    server.stop();
  }

  @Override
  protected ProgramSource program() {
    return ProgramSource.ofText("documents.yaml", PROGRAM);
  }

  @Test
  void aPdfIsStoredAndMailedWithHtmlAndText() throws Exception {
    create("<b>Łódź</b> & co");
    deliver();

    FileContent stored = docket.call(fetch());
    byte[] pdf = stored.open().readAllBytes();
    Multipart mail = (Multipart) received()[0].getContent();
    Multipart body = (Multipart) mail.getBodyPart(0).getContent();
    assertThat(stored.name()).isEqualTo("To _b_Łódź__b_ & co.pdf");
    assertThat(textOf(pdf)).isEqualTo("Dear <b>Łódź</b> & co, first edition");
    assertThat(body.getContentType()).startsWith("multipart/alternative");
    assertThat(body.getBodyPart(0).getContent()).isEqualTo(textOf(pdf));
    assertThat(body.getBodyPart(1).getContent())
        .isEqualTo("<p>Dear &lt;b&gt;Łódź&lt;/b&gt; &amp; co, first edition</p>");
    assertThat(mail.getBodyPart(1).getFileName()).isEqualTo(stored.name());
    assertThat(mail.getBodyPart(1).getContentType()).startsWith("application/pdf");
    assertThat(mail.getBodyPart(1).getInputStream()).hasBinaryContent(pdf);
  }

  @Test
  void erasureTakesThePdfItsNameAndWhatItShowed() {
    create("Quokka");
    deliver();
    String digest = docket.call(fetch()).sha256();
    assertThat(export()).contains("Quokka", digest);

    commit(CLERK, ActionCommand.of("m.person.erase", "p", Map.of()));

    assertThat(refusal(fetch()).code()).isEqualTo("NOT_FOUND");
    assertThat(export()).doesNotContain("Quokka", digest);
  }

  @Test
  void erasureTakesAPdfThatWasOnlyMailed() {
    create("Quokka");
    commit(CLERK, ActionCommand.of("m.person.identity.greet", "p", Map.of()));
    deliver();
    assertThat(received()).hasSize(2);

    commit(CLERK, ActionCommand.of("m.person.erase", "p", Map.of()));

    assertThat(export())
        .doesNotContain("Quokka")
        .doesNotContainPattern("(?m)^\\{\"file\".*\"" + as(CLERK).tenant() + "\"");
  }

  @Test
  void anAttachmentsTypeKeepsOnlyParametersThatAreWellFormedAndNameNoFile() throws Exception {
    create("Ann");
    deliver();
    List<String> files =
        List.of(
            upload("a.txt", "text/plain; oops", "a"),
            upload("b.ics", "text/calendar; method=REQUEST; name=b.exe", "b"));

    commit(CLERK, ActionCommand.of("m.person.identity.forward", "p", Map.of("files", files)));
    deliver();

    assertThat(received()).hasSize(2);
    Multipart mail = (Multipart) received()[1].getContent();
    assertThat(List.<Part>of(mail.getBodyPart(1), mail.getBodyPart(2)))
        .map(Part::getContentType)
        .containsExactly("text/plain", "text/calendar; method=REQUEST");
  }

  @Test
  void anEffectRendersWithTheProgramThatPlannedIt() throws Exception {
    create("Ann");
    var edits =
        deploy(ProgramSource.ofText("documents.yaml", PROGRAM.replace("first", "second")))
            .diff()
            .edits();
    deliver();
    deploy(program());

    assertThat(edits)
        .map(edit -> edit.token() + " " + edit.key())
        .containsExactly("m templates.letter");
    assertThat(textOf(docket.call(fetch()).open().readAllBytes())).contains("first edition");
    assertThat(received()[0].getInputStream()).asString(UTF_8).contains("second edition");
  }

  @Test
  void textThatNoFontCoversFailsTheEffectWithoutQuotingIt() {
    ActionRecord record = create("東京");
    deliver();

    assertThat(Json.text(audit(record).effects())).contains("FONT_MISSING");
    assertThat(Json.text(audit(record).effects().get(0).attempts())).doesNotContain("東");
    assertThat(received()).isEmpty();
  }

  @Test
  void attachmentsKeepTheirBytesAndGetSafeNames() throws Exception {
    create("Ann");
    deliver();
    String content = "one\n.\r\ntwo";
    List<String> files =
        List.of(
            upload("a\"; b=\u202Egpj.exe", "multipart/mixed", content),
            upload("é".repeat(200) + ".txt", "text/plain", content));
    commit(CLERK, ActionCommand.of("m.person.identity.forward", "p", Map.of("files", files)));
    deliver();

    Multipart mail = (Multipart) received()[1].getContent();
    List<Part> parts = List.of(mail.getBodyPart(1), mail.getBodyPart(2));
    assertThat(parts)
        .map(Part::getFileName)
        .containsExactly("a_; b=_gpj.exe", "é".repeat(98) + ".txt");
    assertThat(parts)
        .map(Part::getContentType)
        .containsExactly("application/octet-stream", "text/plain");
    assertThat(parts)
        .allSatisfy(
            part -> assertThat(part.getInputStream()).hasBinaryContent(content.getBytes(UTF_8)));
  }

  @Test
  void aMapThatLooksLikeAFileIsNotAttached() {
    create("Ann");
    deliver();
    ActionRecord record =
        commit(CLERK, ActionCommand.of("m.person.identity.forward", "p", Map.of()));
    deliver();

    assertThat(Json.text(audit(record).effects())).contains("PAYLOAD_INVALID");
    assertThat(received()).hasSize(1);
  }

  private ActionRecord create(String name) {
    return commit(CLERK, ActionCommand.of("m.person.create", "p", Map.of("name", name)));
  }

  private String upload(String name, String mediaType, String content) {
    return docket
        .call(
            new UploadFile(
                as(CLERK), name, mediaType, new ByteArrayInputStream(content.getBytes(UTF_8))))
        .file();
  }

  private FetchFile fetch() {
    return new FetchFile(as(CLERK), "m.person", "all", "p", "pdf");
  }

  private String export() {
    var out = new ByteArrayOutputStream();
    ((DocketRuntime) docket).export(ADMIN, out);
    return out.toString(UTF_8);
  }

  private void deliver() {
    ((DocketRuntime) docket).deliverDue();
  }

  private MimeMessage[] received() {
    return server.getReceivedMessagesForDomain(as(CLERK).tenant());
  }

  private static String textOf(byte[] pdf) throws Exception {
    try (var document = Loader.loadPDF(pdf)) {
      return new PDFTextStripper().getText(document).strip();
    }
  }
}
