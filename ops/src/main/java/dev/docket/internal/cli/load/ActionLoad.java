package dev.docket.internal.cli.load;

import static java.util.Objects.requireNonNull;

import dev.docket.action.GetOrigins.Origin;
import dev.docket.error.RefusedException;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Sends one action for each row of a file. An error in the file stops it before any is sent, while
 * a refusal concerns only its row.
 */
record ActionLoad(Terminal terminal, ServerClient client, LoadOptions options, ActionRows rows) {
  /** Returns the exit status. */
  int run() {
    LoadReport report = rows.source().report();
    var results = new RowResults(terminal, options, report);
    if (report.errors().isEmpty()) {
      try (var spool = new RowSpool(rows.source().countRows())) {
        try (ProgressBar bar = terminal.progress("Reading")) {
          rows.fill(spool, bar);
        }
        Origin[] origins = report.errors().isEmpty() ? compare(spool) : new Origin[0];
        if (report.errors().isEmpty()) {
          send(spool, origins, results);
        }
      }
    }
    return results.finish();
  }

  /** Where each row's key was used, or null if it is new. */
  private Origin[] compare(RowSpool spool) {
    var origins = new Origin[spool.size()];
    try (ProgressBar bar = terminal.progress("Comparing")) {
      new InstanceLookup(client, spool)
          .origins(
              rows.source().target().action().action(),
              0,
              spool.size(),
              rows.fingerprint(),
              (index, origin) -> origins[index] = origin,
              bar);
    }
    List<Origin> found = Arrays.asList(origins);
    // If this very file has been run before, any doubt was settled then.
    boolean settled =
        rows.hasKeyColumn()
            || options.skipExisting()
            || found.contains(Origin.THIS_FILE)
            || found.contains(Origin.SAME_IDS);
    if (!settled && found.contains(Origin.ELSEWHERE)) {
      new RowErrors(rows.source().report(), rows.source()::heading)
          .perhapsApplied(
              spool.get(found.indexOf(Origin.ELSEWHERE)),
              Collections.frequency(found, Origin.ELSEWHERE));
    }
    return origins;
  }

  private void send(RowSpool spool, Origin[] origins, RowResults results) {
    RowSender sender;
    try (ProgressBar bar = terminal.progress("Finding")) {
      sender =
          new RowSender(
              client,
              rows,
              spool,
              new InstanceNames(client, rows.source().target(), rows.namedBy())
                  .resolve(spool, bar));
    }
    Map<Integer, RowResults.RowResult> foretold = Map.of();
    if (options.dryRun()) {
      try (ProgressBar bar = terminal.progress("Checking")) {
        foretold =
            sender.preflight(
                IntStream.range(0, origins.length).filter(index -> origins[index] == null), bar);
      }
    }
    try {
      for (int index = 0; index < origins.length; index++) {
        if (origins[index] != null) {
          results.add(
              sender.repeat(index, rows.hasKeyColumn() && origins[index] == Origin.ELSEWHERE));
        } else {
          results.add(
              options.dryRun() ? requireNonNull(foretold.get(index)) : sender.execute(index));
        }
      }
    } catch (CommandFailure | RefusedException failure) {
      if (!options.dryRun()) {
        terminal.note(results.stopped());
      }
      throw failure;
    }
  }
}
