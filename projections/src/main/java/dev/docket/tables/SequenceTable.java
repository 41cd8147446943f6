package dev.docket.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.json.Sha256;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Statements;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/** The last number that each tenant's sequences gave. */
final class SequenceTable {
  static final String SUFFIX = "sequence";

  private final DSLContext sql;
  private final Bulk<Map.Entry<Sequence, Long>> upsert;
  private final String table;

  /** One tenant's sequence. The table knows it by a digest, as its name may be of any length. */
  record Sequence(String tenant, String name) {
    private byte[] digest() {
      return Sha256.of((tenant + "\0" + name).getBytes(UTF_8));
    }
  }

  SequenceTable(DSLContext sql, Edition edition) {
    this.sql = sql;
    this.table = edition.name(SUFFIX);
    upsert =
        Bulk.upsert(
            table,
            List.of(new Value<>("taken", Kind.INTEGER, Map.Entry::getValue)),
            List.of(new Value<>("digest", Kind.BYTES, number -> number.getKey().digest())));
  }

  void create() {
    sql.execute(createTable());
  }

  String createTable() {
    return "create table " + table + " (digest bytea primary key, taken bigint not null)";
  }

  long last(Sequence sequence) {
    return Statements.query(
            sql,
            "select taken from " + table + " where digest = ?",
            row -> row.getLong(1),
            (Object) sequence.digest())
        .stream()
        .findFirst()
        .orElse(0L);
  }

  void write(Map<Sequence, Long> numbers) {
    upsert.write(sql, numbers.entrySet());
  }
}
