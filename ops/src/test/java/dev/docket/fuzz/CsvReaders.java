package dev.docket.fuzz;

import static dev.docket.fuzz.FuzzTarget.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.read.ListAppender;
import dev.docket.internal.cli.ClubTenant;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.Main;
import dev.docket.internal.cli.csv.CellConventions;
import dev.docket.internal.cli.csv.CellReader;
import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.cli.csv.DateParser;
import dev.docket.internal.cli.csv.NumberParser;
import dev.docket.internal.cli.csv.UnreadableCellException;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The targets that read a CSV file. */
final class CsvReaders {
  private static final List<String> TYPES =
      List.of("integer", "decimal", "date", "timestamp", "boolean", "enum", "string", "list");
  private static final List<CellConventions> CONVENTIONS =
      List.of(
          new CellConventions(null, null, null, null),
          new CellConventions(
              NumberParser.DecimalMark.COMMA,
              DateParser.Order.DMY,
              1950,
              ZoneId.of("Europe/Paris")));

  private static Path file;

  private CsvReaders() {}

  /** Reads every cell as every type. */
  static boolean cells(byte[] input) throws IOException {
    try {
      Optional<CsvFile> table = CsvFile.open(save(input), UTF_8, null, "name"::equalsIgnoreCase);
      table.ifPresent(
          found ->
              found.read(
                  row -> {
                    row.cells().forEach(CsvReaders::cell);
                    return true;
                  }));
      return table.isPresent();
    } catch (CommandFailure refusal) {
      return false;
    }
  }

  private static void cell(String text) {
    for (CellConventions conventions :
        CellReader.isEmpty(text) ? List.<CellConventions>of() : CONVENTIONS) {
      for (String type : TYPES) {
        CellReader reader =
            type.equals("list")
                ? CellReader.ofList("string", List.of(), conventions)
                : new CellReader(type, List.of("gold", "plain"), conventions);
        try {
          JsonNode value = reader.read(text);
          Json.bytes(value);
        } catch (UnreadableCellException refusal) {
          require(!refusal.getMessage().isBlank(), text);
        }
      }
    }
  }

  /** Loads the file into a new tenant of a server. Loading it again must create nothing. */
  static boolean load(byte[] input) throws IOException {
    var club = new ClubTenant();
    Path saved = save(input);
    if (load(club, saved).status() != 0) {
      return false;
    }
    CommandResult again = load(club, saved);
    require(again.status() == 0 && again.out().contains("0 created"), again);
    return true;
  }

  /** The command line logs an error for a failure that it did not foresee. */
  private static CommandResult load(ClubTenant club, Path saved) {
    var log = (Logger) LoggerFactory.getLogger(Main.class);
    var logged = new ListAppender<ILoggingEvent>();
    logged.start();
    log.addAppender(logged);
    CommandResult result = club.run("load", "member", saved);
    log.detachAppender(logged);
    for (ILoggingEvent event : logged.list) {
      if (event.getLevel() == Level.ERROR) {
        throw new IllegalStateException(
            ((ThrowableProxy) event.getThrowableProxy()).getThrowable());
      }
    }
    require(!(result.out() + result.err()).contains("INTERNAL"), result);
    return result;
  }

  private static Path save(byte[] input) throws IOException {
    if (file == null) {
      file = Files.createTempFile("docket-fuzz-", ".csv");
      file.toFile().deleteOnExit();
    }
    return Files.write(file, input);
  }
}
