package dev.docket.internal.store.file;

import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.Uploads;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jooq.DSLContext;

/**
 * The uploads that have not been swept away. Only the writer changes them, so a commit that uses
 * one cannot race with its deletion. A row is there before its bytes are written, and protects them
 * until a record cites them.
 */
public record UploadTable(DSLContext sql) implements Uploads {
  static final Pattern HANDLE = Pattern.compile("[0-9a-f]{32}");

  private static final String COLUMNS =
      "handle, actor, effect, name, media_type, bytes, sha256, stored, used, expires_us";

  /** An upload whose time is up. */
  record Expired(String tenant, String handle, String effect, String sha256, boolean used) {}

  /** An upload as it is stored, apart from its tenant. */
  public record Row(
      String handle,
      String actor,
      String effect,
      FileValue file,
      boolean stored,
      boolean used,
      long expiresMicros) {}

  /** How many unused uploads an owner has, and their size. */
  record Usage(long files, long bytes) {}

  /** An effect's upload lasts until it is swept, which waits for the effect to end. */
  @Override
  public Optional<FileValue> find(Owner owner, String handle, Instant now) {
    if (!HANDLE.matcher(handle).matches()) {
      return Optional.empty();
    }
    return JdbcStatements.first(
        sql,
        "select name, media_type, bytes, sha256 from docket_upload where tenant = ? and handle = ? and actor = ? and effect = ? and stored and (expires_us > ? or effect <> '')",
        row -> new FileValue(row.getString(1), row.getString(2), row.getLong(3), row.getString(4)),
        owner.tenant(),
        handle,
        owner.actor(),
        owner.effect(),
        LogEntry.micros(now));
  }

  @Override
  public void markUsed(String tenant, Collection<String> handles) {
    forEach(
        "update docket_upload set used = true where tenant = ? and handle = ?", tenant, handles);
  }

  void insert(Owner owner, String handle, FileValue file, Instant expiresAt) {
    insert(
        owner.tenant(),
        List.of(
            new Row(
                handle,
                owner.actor(),
                owner.effect(),
                file,
                false,
                false,
                LogEntry.micros(expiresAt))));
  }

  /** Returns whether there is such an upload. */
  boolean extend(String tenant, String handle, Instant expiresAt) {
    return sql.execute(
            "update docket_upload set expires_us = greatest(expires_us, ?) where tenant = ? and handle = ?",
            LogEntry.micros(expiresAt),
            tenant,
            handle)
        > 0;
  }

  /** Makes the handle usable. */
  void markStored(String tenant, String handle) {
    sql.execute(
        "update docket_upload set stored = true where tenant = ? and handle = ?", tenant, handle);
  }

  Usage unused(Owner owner, Instant now) {
    return JdbcStatements.first(
            sql,
            "select count(*), coalesce(sum(bytes), 0) from docket_upload where tenant = ? and actor = ? and effect = ? and used = false and expires_us > ?",
            row -> new Usage(row.getLong(1), row.getLong(2)),
            owner.tenant(),
            owner.actor(),
            owner.effect(),
            LogEntry.micros(now))
        .orElseThrow();
  }

  /** A tenant's uploads, in the order of their handles. */
  public List<Row> page(String tenant, String after, int limit) {
    return select(
        "tenant = ? and handle > ? order by tenant, handle limit ?", tenant, after, limit);
  }

  public List<Row> rows(String tenant, List<String> handles) {
    return select("tenant = ? and handle = any(?)", tenant, handles.toArray(String[]::new));
  }

  /** Stores rows in place of any with the same handles. */
  public void replace(String tenant, List<Row> rows) {
    delete(tenant, rows.stream().map(Row::handle).toList());
    insert(tenant, rows);
  }

  private void insert(String tenant, List<Row> rows) {
    JdbcStatements.batch(
        sql,
        "insert into docket_upload (tenant, "
            + COLUMNS
            + ") values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        rows,
        (insert, row) -> {
          insert.setString(1, tenant);
          insert.setString(2, row.handle());
          insert.setString(3, row.actor());
          insert.setString(4, row.effect());
          insert.setString(5, row.file().name());
          insert.setString(6, row.file().mediaType());
          insert.setLong(7, row.file().bytes());
          insert.setString(8, row.file().sha256());
          insert.setBoolean(9, row.stored());
          insert.setBoolean(10, row.used());
          insert.setLong(11, row.expiresMicros());
        });
  }

  /** The size of all the files that a tenant's uploads have stored. */
  public long storedBytes(String tenant) {
    return JdbcStatements.query(
            sql,
            "select coalesce(sum(bytes), 0) from docket_upload where tenant = ? and stored",
            row -> row.getLong(1),
            tenant)
        .get(0);
  }

  private List<Row> select(String condition, Object... parameters) {
    return JdbcStatements.query(
        sql,
        "select " + COLUMNS + " from docket_upload where " + condition,
        row ->
            new Row(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                new FileValue(row.getString(4), row.getString(5), row.getLong(6), row.getString(7)),
                row.getBoolean(8),
                row.getBoolean(9),
                row.getLong(10)),
        parameters);
  }

  /** Those of all tenants but one. */
  List<Expired> expired(Instant now, String except, int limit) {
    return JdbcStatements.query(
        sql,
        "select tenant, handle, effect, sha256, used from docket_upload where expires_us <= ? and tenant <> ? order by expires_us limit ?",
        row ->
            new Expired(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getBoolean(5)),
        LogEntry.micros(now),
        except,
        limit);
  }

  /** The handles of the unused uploads of some content. */
  List<String> awaiting(String tenant, String sha256) {
    return JdbcStatements.query(
        sql,
        "select handle from docket_upload where tenant = ? and sha256 = ? and used = false",
        row -> row.getString(1),
        tenant,
        sha256);
  }

  /** The digests of the files that an effect's adapter stored, by their handles. */
  public Map<String, String> ofEffect(String tenant, String effectId) {
    return JdbcStatements.query(
            sql,
            "select handle, sha256 from docket_upload where tenant = ? and actor = ? and effect = ?",
            row -> Map.entry(row.getString(1), row.getString(2)),
            tenant,
            Roles.SYSTEM,
            effectId)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void delete(String tenant, Collection<String> handles) {
    forEach("delete from docket_upload where tenant = ? and handle = ?", tenant, handles);
  }

  /** The digests of some of a tenant's uploads. */
  public Set<String> someContents(String tenant, int limit) {
    return Set.copyOf(
        JdbcStatements.query(
            sql,
            "select sha256 from docket_upload where tenant = ? limit ?",
            row -> row.getString(1),
            tenant,
            limit));
  }

  public void deleteAllOf(String tenant, Collection<String> sha256s) {
    forEach("delete from docket_upload where tenant = ? and sha256 = ?", tenant, sha256s);
  }

  private void forEach(String statement, String tenant, Collection<String> values) {
    JdbcStatements.batch(
        sql,
        statement,
        values,
        (prepared, value) -> {
          prepared.setString(1, tenant);
          prepared.setString(2, value);
        });
  }
}
