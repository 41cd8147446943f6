package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.request.NameRules;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Copies a source's rows to the spool, each with its id, and reports those that collide. */
record SpoolFiller(LoadSource source, RowIds ids, RowSpool spool) {

  /** Reads the source, which has counted this many rows. */
  void fill(int rows, ProgressListener progress) {
    read(source, rows, spool, progress, this::add);
  }

  /** Passes each row to a reader that spools it, and fails if their number has changed. */
  static void read(
      LoadSource source,
      int rows,
      RowSpool spool,
      ProgressListener progress,
      Consumer<LoadSource.Row> reader) {
    int limit = spool.size() + rows;
    int[] left = {rows};
    source.read(
        row -> {
          if (left[0]-- == 0) {
            throw changed(source);
          }
          reader.accept(row);
          progress.reached(spool.size(), spool.capacity());
          return !source.report().full();
        });
    if (spool.size() < limit && source.report().errors().isEmpty()) {
      throw changed(source);
    }
  }

  private static CommandFailure changed(LoadSource source) {
    return new CommandFailure(
        source.report().source() + ": changed while it was read. None of it was written.");
  }

  private void add(LoadSource.Row row) {
    ObjectNode payload = row.payload();
    JsonNode literalId = row.literal().path(ColumnMatcher.ID);
    JsonNode id = payload.remove(ColumnMatcher.ID);
    if (id != null && !NameRules.isValid(id.asString(), FieldValues.MAX_ID_LENGTH)) {
      String message = "An id " + NameRules.rule(FieldValues.MAX_ID_LENGTH) + ".";
      source.report().error(row.number(), row.line(), source.heading(ColumnMatcher.ID), message);
      return;
    }
    var entry =
        new RowSpool.Entry(
            row.number(),
            row.line(),
            id == null
                ? ids.next(payload, row.literal())
                : ids.named(id.asString(), literalId.asString()),
            id != null,
            payload,
            row.unloaded());
    ids.claim(entry).ifPresentOrElse(collision -> report(entry, collision), () -> spool.add(entry));
  }

  private void report(RowSpool.Entry entry, RowIds.Collision collision) {
    String headings = collision.fields().stream().map(source::heading).collect(joining(" and "));
    String values =
        collision.fields().stream()
            .map(field -> LoadReport.quote(entry.payload().path(field).asString(entry.id())))
            .collect(joining(" and "));
    source
        .report()
        .error(
            entry,
            headings,
            "%s must be unique, and is in row %s too.".formatted(values, collision.earlierRow()));
  }
}
