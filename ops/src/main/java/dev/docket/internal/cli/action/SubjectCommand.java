package dev.docket.internal.cli.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.audit.GetSubject;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.io.TextTable;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.springframework.web.util.UriUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "subject",
    description =
        "Shows all personal data that is held about a subject. It needs an auditor's token.",
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket subject customer c1",
      "  docket subject shop.customer c1 --json"
    })
public final class SubjectCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(index = "0", paramLabel = "ENTITY", description = "The module may be left out.")
  private String entity;

  @Parameters(index = "1", paramLabel = "ID", description = "The subject's id.")
  private String id;

  @Option(names = "--json", description = "Prints the whole report as JSON.")
  private boolean json;

  @Override
  public void run() {
    GetSubject.Report report = readAllPages();
    if (json) {
      terminal.json(report);
      return;
    }
    terminal.line(
        report.entity()
            + " "
            + report.id()
            + (report.deleted() ? ", deleted" : "")
            + (report.erasedAt() == null ? "" : ", erased at " + report.erasedAt()));
    for (GetSubject.Holder holder : report.instances()) {
      var values = new TextTable();
      Json.tree(holder.values())
          .forEachEntry((field, value) -> values.add(field, TextTable.cell(value)));
      print("Now in " + holder.entity() + " " + holder.id(), values);
    }
    for (GetSubject.Mention mention : report.records()) {
      var values = new TextTable();
      mention
          .values()
          .forEach(each -> values.add(each.place(), TextTable.cell(Json.tree(each.value()))));
      print(
          (mention.recordId() == null ? "Migration" : "Record " + mention.recordId())
              + " at "
              + mention.at(),
          values);
    }
    if (report.instances().isEmpty() && report.records().isEmpty()) {
      terminal.line("No personal values are held.");
    }
  }

  private void print(String heading, TextTable values) {
    terminal.line("");
    terminal.line(heading);
    values.print(terminal, "  ");
  }

  private GetSubject.Report readAllPages() {
    ServerClient client = server.client();
    String path =
        "/audit/subjects/%s/%s?limit=%d"
            .formatted(
                new ManifestLookup(client, terminal).entity(entity).entity(),
                UriUtils.encode(id, UTF_8),
                GetSubject.MAX_LIMIT);
    GetSubject.Report first = client.get(path, GetSubject.Report.class);
    List<GetSubject.Mention> records = new ArrayList<>(first.records());
    for (GetSubject.Report page = first; page.next() != null; ) {
      page = client.get(path + "&after=" + page.next(), GetSubject.Report.class);
      records.addAll(page.records());
    }
    return new GetSubject.Report(
        first.entity(),
        first.id(),
        first.deleted(),
        first.erasedAt(),
        first.instances(),
        records,
        null);
  }
}
