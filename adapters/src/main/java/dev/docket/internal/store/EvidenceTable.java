package dev.docket.internal.store;

import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * Evidence and files in the log's own database. A document is written in the same commit as the
 * record that cites it.
 */
public record EvidenceTable(WriterReadModels live, ReadStore store, FileTable files)
    implements EvidenceStore {

  @Override
  public long maxBytes() {
    return PreparedRequest.MAX_EVIDENCE_BYTES;
  }

  @Override
  public void put(String tenant, String sha256, byte[] content) {
    insert(live.sql(), tenant, sha256, content);
  }

  static void insert(DSLContext sql, String tenant, String sha256, byte[] content) {
    if (JdbcStatements.query(
            sql,
            "select 1 from docket_evidence where tenant = ? and sha256 = ?",
            row -> true,
            tenant,
            sha256)
        .isEmpty()) {
      JdbcStatements.batch(
          sql,
          "insert into docket_evidence (tenant, sha256, content) values (?, ?, ?)",
          List.of(content),
          (insert, bytes) -> {
            insert.setString(1, tenant);
            insert.setString(2, sha256);
            insert.setBytes(3, bytes);
          });
    }
  }

  @Override
  public Optional<byte[]> get(String tenant, String sha256) {
    return store.read(snapshot -> find(snapshot.sql(), tenant, sha256));
  }

  static Optional<byte[]> find(DSLContext sql, String tenant, String sha256) {
    return JdbcStatements.query(
            sql,
            "select content from docket_evidence where tenant = ? and sha256 = ?",
            row -> row.getBytes(1),
            tenant,
            sha256)
        .stream()
        .findFirst();
  }

  @Override
  public long maxFileBytes() {
    return FieldType.File.MAX_BYTES;
  }

  @Override
  public void putFile(String tenant, String sha256, long bytes, InputStream content)
      throws IOException {
    files.put(tenant, sha256, bytes, content);
  }

  @Override
  public Optional<InputStream> openFile(String tenant, String sha256) {
    return files.open(tenant, sha256);
  }

  @Override
  public void deleteAll(String tenant, Set<String> sha256s) {
    for (String sha256 : sha256s) {
      live.sql()
          .execute("delete from docket_evidence where tenant = ? and sha256 = ?", tenant, sha256);
      FileTable.discard(live.sql(), tenant, sha256);
    }
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities(
        "evidence", "log@1", Map.of("maxBytes", maxBytes(), "sameCommit", true));
  }
}
