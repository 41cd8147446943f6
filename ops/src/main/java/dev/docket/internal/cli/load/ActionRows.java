package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.joining;

import dev.docket.action.GetOrigins;
import dev.docket.internal.cli.csv.UnreadableCellException;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file as the commands of {@code load --action}. A spooled row's id is its idempotency key,
 * and its payload still holds the value that names its instance. The server keeps each action's
 * keys apart, so a key holds no name of the action or its entity.
 */
final class ActionRows {
  private final CsvSource source;
  private final LoadTarget target;
  private final @Nullable String keyHeading;
  private final @Nullable Function<LoadSource.Row, String> key;
  private final String batch;
  private final String namedBy;
  private final Set<String> lostColumns = new HashSet<>();
  private BigInteger fingerprint = BigInteger.ZERO;

  /** Reports the header's errors. Without a {@code keyHeading}, a row is known by its values. */
  ActionRows(CsvSource source, @Nullable String keyHeading, String batch) {
    this.source = source;
    this.target = source.target();
    this.keyHeading = keyHeading;
    this.batch = batch;
    key = keyHeading == null ? null : source.text(keyHeading).orElse(null);
    if (keyHeading != null && key == null) {
      source.headerError("--key: no column is headed " + keyHeading + ".");
    }
    namedBy = findNamingColumn();
  }

  CsvSource source() {
    return source;
  }

  /** {@code id}, or the unique field by which rows name their instances. */
  String namedBy() {
    return namedBy;
  }

  boolean hasKeyColumn() {
    return key != null;
  }

  /** A digest of the rows that were read, in any order, with the cells that are not loaded. */
  String fingerprint() {
    return fingerprint.toString(16);
  }

  /** Reads every row, and reports those that have an error. */
  void fill(RowSpool spool, ProgressListener progress) {
    var ids = new RowIds(target, "", batch, spool.capacity(), id -> false);
    var rowByKey = new DigestMap(spool.capacity());
    SpoolFiller.read(
        source,
        spool.capacity(),
        spool,
        progress,
        row -> {
          String id =
              key == null ? ids.next(row.payload(), row.payload()) : keyOf(row, key, rowByKey);
          var entry =
              new RowSpool.Entry(
                  row.number(),
                  row.line(),
                  GetOrigins.ROW_KEY + id,
                  false,
                  row.payload(),
                  row.unloaded());
          reportLostCells(entry);
          fingerprint =
              fingerprint.xor(
                  new BigInteger(
                      CanonicalJson.digest(Json.tree(List.of(id, row.payload(), row.unloaded()))),
                      16));
          spool.add(entry);
        });
  }

  /** A field that the action also takes names the instance only if no other column does. */
  private String findNamingColumn() {
    List<String> present =
        Stream.concat(Stream.of(ColumnTarget.ID), target.keys().stream())
            .map(ColumnTarget::name)
            .filter(source::has)
            .toList();
    List<String> naming =
        present.stream().anyMatch(name -> !target.takes(name))
            ? present.stream().filter(name -> !target.takes(name)).toList()
            : present;
    if (naming.size() > 1) {
      source.headerError(
          "The columns %s could each name the %s. Leave all but one out with --ignore."
              .formatted(
                  naming.stream().map(source::heading).collect(joining(" and ")),
                  target.entity().label()));
    } else if (naming.isEmpty() && !target.creates()) {
      String keys = target.keys().stream().map(field -> " or " + field.name()).collect(joining());
      source.headerError(
          "No column names the %s. Head one id%s, or use --column 'HEADING=NAME'."
              .formatted(target.entity().label(), keys));
    }
    return naming.isEmpty() ? ColumnMatcher.ID : naming.get(0);
  }

  private String keyOf(
      LoadSource.Row row, Function<LoadSource.Row, String> column, DigestMap rowByKey) {
    String text = "";
    String fault;
    try {
      text = column.apply(row).strip();
      int earlier = rowByKey.putIfAbsent(text, row.number());
      fault =
          text.isEmpty()
              ? "The key is empty."
              : earlier > 0
                  ? "%s must be unique, and is in row %s too."
                      .formatted(LoadReport.quote(text), earlier)
                  : null;
    } catch (UnreadableCellException unreadable) {
      fault = "The key " + unreadable.getMessage();
    }
    if (fault != null) {
      source.report().error(row.number(), row.line(), keyHeading, fault);
    }
    return CanonicalJson.digest(Json.tree(List.of(batch, text)));
  }

  private void reportLostCells(RowSpool.Entry entry) {
    for (String heading : entry.unloaded().propertyNames()) {
      boolean isKey =
          keyHeading != null && ColumnMatcher.key(keyHeading).equals(ColumnMatcher.key(heading));
      if (lostColumns.add(heading) && !isKey && !source.isIgnored(heading)) {
        new RowErrors(source.report(), source::heading).unloaded(entry, heading);
      }
    }
  }
}
