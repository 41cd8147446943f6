package dev.docket.internal.projection.instance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Sha256;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.DSLContext;

/** The last number that each tenant's sequences gave. */
final class SequenceTable {
  static final String SUFFIX = "sequence";

  private final DSLContext sql;
  private final BulkWrite<Map.Entry<Sequence, Long>> upsert;
  private final String table;

  /** One tenant's sequence. The table knows it by a digest, as its name may be of any length. */
  record Sequence(String tenant, String name) {
    private byte[] digest() {
      return Sha256.of((tenant + "\0" + name).getBytes(UTF_8));
    }
  }

  SequenceTable(DSLContext sql, ReadModelVersion version) {
    this.sql = sql;
    this.table = version.name(SUFFIX);
    upsert =
        BulkWrite.upsert(
            table,
            List.of(SqlType.INTEGER.column("taken", Map.Entry::getValue)),
            List.of(SqlType.BYTES.column("digest", number -> number.getKey().digest())));
  }

  static String createTable(ReadModelVersion version) {
    return "create table "
        + version.name(SUFFIX)
        + " (digest bytea primary key, taken bigint not null)";
  }

  long last(Sequence sequence) {
    return JdbcStatements.first(
            sql,
            "select taken from " + table + " where digest = ?",
            row -> row.getLong(1),
            (Object) sequence.digest())
        .orElse(0L);
  }

  void write(Map<Sequence, Long> numbers) {
    upsert.write(sql, numbers.entrySet());
  }

  void delete(Set<Sequence> sequences) {
    JdbcStatements.batch(
        sql,
        "delete from " + table + " where digest = ?",
        sequences,
        (delete, sequence) -> delete.setBytes(1, sequence.digest()));
  }
}
