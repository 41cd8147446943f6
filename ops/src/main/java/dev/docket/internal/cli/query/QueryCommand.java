package dev.docket.internal.cli.query;

import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.csv.CsvExporter;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.io.TextTable;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "query",
    description = "Reads a projection from a server, as a table, JSON or CSV.",
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket query product --where 'price>=4' --sort -price --limit 10",
      "  docket query product list --search tea --as-of 2030-03-01T09:30:00Z",
      "  docket query product --group-by price --aggregate count,sum:onHand",
      "  docket query product --where 'onHand<5' --follow",
      "  docket query product --csv > products.csv"
    })
public final class QueryCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;
  @Mixin private QueryOptions options;

  @Parameters(
      index = "0",
      paramLabel = "ENTITY",
      description = "module.entity. The module may be left out.")
  private String entity;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PROJECTION",
      description = "Default: list, or the only one that you may read.")
  private @Nullable String projection;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most rows to print. Default: 100, or all with --csv.")
  private @Nullable Long limit;

  @Option(
      names = "--after",
      paramLabel = "CURSOR",
      description = "Goes on from the page that gave this cursor.")
  private @Nullable String after;

  @Option(
      names = "--count-up-to",
      paramLabel = "N",
      description = "Stops counting matches at this number, which is faster where there are many.")
  private @Nullable Long countUpTo;

  @Option(names = "--json", description = "Prints the server's answer as JSON.")
  private boolean json;

  @Option(
      names = "--csv",
      description = "Prints all rows of one moment as CSV, in which no cell is a formula.")
  private boolean csv;

  @Option(names = "--bom", description = "Begins the CSV with the mark by which Excel knows UTF-8.")
  private boolean bom;

  @Option(
      names = "--follow",
      description = "Prints the answer again whenever it changes. With --json, one to a line.")
  private boolean follow;

  @Override
  public Integer call() {
    if (csv && follow) {
      throw terminal.usageError("Give --csv or --follow, not both.");
    }
    if (csv ? json : bom) {
      throw terminal.usageError(csv ? "Give --csv or --json, not both." : "--bom goes with --csv.");
    }
    if (limit != null && (limit < 1 || (!csv && limit > QueryLimits.MAX_PAGE_ROWS))) {
      throw terminal.usageError(
          "--limit takes 1 to " + QueryLimits.MAX_PAGE_ROWS + ", or more with --csv.");
    }
    ServerClient client = server.client();
    var manifest = new ManifestLookup(client, terminal);
    ObjectNode request =
        options.request(manifest, manifest.projection(manifest.entity(entity), projection));
    if (csv) {
      export(client.retryingWhileBusy(), request);
      return ExitStatus.OK;
    }
    long rows = limit == null ? QueryLimits.DEFAULT_PAGE_ROWS : limit;
    if (follow) {
      client.follow(paged(request, rows, after), this::showLatest);
      throw new CommandFailure(
          "The server ended the stream: it is stopping, or the token expired.");
    }
    ServerClient.Reply reply = client.send("POST", "/query", paged(request, rows, after));
    if (json) {
      terminal.json(reply.body());
    } else {
      show(reply.orElseThrow());
    }
    return ExitStatus.of(reply.ok());
  }

  private ObjectNode paged(ObjectNode request, long rows, @Nullable String cursor) {
    ObjectNode page =
        request.putObject("page").put("limit", Math.min(rows, QueryLimits.MAX_PAGE_ROWS));
    if (cursor != null) {
      page.put("after", cursor);
    }
    if (csv || countUpTo != null) {
      page.put("countUpTo", csv ? Long.valueOf(0) : countUpTo);
    }
    return request;
  }

  private void showLatest(JsonNode page) {
    if (json) {
      terminal.out().println(Terminal.escape(Json.text(page)));
    } else {
      show(page);
      terminal.line("");
    }
    if (terminal.out().checkError()) { // It flushes too.
      throw new CommandFailure("The output was closed, or the disk is full.");
    }
  }

  private void show(JsonNode page) {
    var table = new TextTable();
    List<String> names = new ArrayList<>();
    for (JsonNode field : page.path("fields")) {
      if (field.path("type").asString().matches("integer|decimal")) {
        table.alignRight(names.size());
      }
      names.add(field.path("name").asString());
    }
    table.add(names);
    for (JsonNode row : page.path("rows")) {
      table.add(names.stream().map(name -> TextTable.cell(row.path(name))).toList());
    }
    table.print(terminal, "");
    int shown = page.path("rows").size();
    long total = Math.max(shown, page.path("total").asLong());
    String next = page.at("/page/next").stringValue(null);
    boolean isCapped = countUpTo != null && total >= countUpTo && (next != null || after != null);
    terminal.note(
        (shown == total && !isCapped ? "" : "%,d of ".formatted(shown))
            + (isCapped ? "at least " : "")
            + "%,d %s.".formatted(total, total == 1 ? "row" : "rows")
            + (next == null ? "" : " For more, add: --after " + next));
    page.path("advice").stringValueOpt().ifPresent(terminal::note);
  }

  private void export(ServerClient client, ObjectNode request) {
    long wanted = limit == null ? Long.MAX_VALUE : limit;
    boolean toScreen = terminal.outputIsTerminal();
    var export = new CsvExporter(wanted, bom);
    client.export(
        paged(request, wanted, after), wanted, page -> write(export.lines(page), toScreen));
  }

  /** Writes the text unchanged to a file, and escaped to a terminal. */
  private void write(String text, boolean toScreen) {
    if (toScreen) {
      text.lines().forEach(terminal::line);
    } else {
      terminal.out().print(text);
    }
    if (terminal.out().checkError()) {
      throw new CommandFailure(
          "The export is incomplete: its output was closed, or the disk is full.");
    }
  }
}
