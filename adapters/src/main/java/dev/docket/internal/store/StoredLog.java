package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.ErasureEventTypes;
import dev.docket.internal.log.EventCodec;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.proof.ExportWriter;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.port.EvidenceStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Reads the log and its evidence exactly as stored, for export and verification. It assumes neither
 * that they are intact nor that any other table exists.
 */
public final class StoredLog {
  private static final int MAX_REMEMBERED_DOCUMENTS = 10_000;

  private static final Set<String> ERASING =
      LogFormat.CODEC.namesOf(new ErasureEventTypes().types());

  private final JobConnection jobConnection;
  private final @Nullable EvidenceStore evidence;
  private final List<String> tables;
  private final Set<EvidenceCitation> recent = new HashSet<>();

  /** With no evidence store, documents are in the log's own database. */
  public StoredLog(JobConnection jobConnection, @Nullable EvidenceStore evidence) {
    this.jobConnection = jobConnection;
    this.evidence = evidence;
    tables = tables(jobConnection.sql());
    if (!has("docket_event")) {
      throw ErrorCode.NOT_FOUND.refusal("The database holds no log.");
    }
  }

  static List<String> tables(DSLContext sql) {
    return JdbcStatements.query(
        sql,
        "select table_name from information_schema.tables where table_schema = current_schema",
        row -> row.getString(1));
  }

  public long head() {
    return jobConnection.log().head();
  }

  /** Writes the entries up to a position as they are, whether or not they verify. */
  public void export(long upTo, OutputStream out) {
    var export = new ExportWriter(out, StoreVersion.inHead(jobConnection.sql()), upTo);
    boolean whole = forEach(upTo, entry -> export(entry, export));
    requireNoStepAfter(upTo, tenant -> true);
    if (whole) {
      export.end();
    }
  }

  /** Writes one tenant's entries up to a position, as a log of its own. */
  public void exportTenant(String tenant, long upTo, OutputStream out) {
    if (!NameRules.isValid(tenant, Actor.MAX_TENANT_LENGTH)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "tenant " + NameRules.rule(Actor.MAX_TENANT_LENGTH) + ".");
    }
    LogReader log = jobConnection.log();
    MoveStatus move = MoveStatus.in(log);
    if (move.absentTenant().equals(tenant)) {
      move.requireNone();
    }
    if (PendingRemoval.in(log).filter(removal -> removal.tenant().equals(tenant)).isPresent()) {
      throw ErrorCode.NOT_FOUND.refusal("The tenant is being removed from this log.");
    }
    if (log.of(tenant).arrival() > upTo) {
      throw TenantNotHeld.refusal();
    }
    new TenantExport(jobConnection, this, tenant, out).write(upTo);
  }

  /** Writes an entry, after what it cites. */
  void export(LogEntry entry, ExportWriter export) {
    EvidenceCitation.in(entry).stream().filter(this::isNew).forEach(cited -> export(cited, export));
    export.entry(entry);
  }

  /** An export that a step overtook may hold copies, and lacks the event that commits to them. */
  void requireNoStepAfter(long position, Predicate<String> tenants) {
    if (!stepsAfter(position, tenants).isEmpty()) {
      throw ErrorCode.OVERLOADED.refusal(
          "An erasure or a tenant's removal changed the log during the export. Export again.");
    }
  }

  /**
   * The streams of the erasures that have taken a step after a position, and of removals if one has
   * started, and whether each is complete.
   */
  Map<String, Boolean> stepsAfter(long position) {
    return stepsAfter(position, tenant -> true);
  }

  private Map<String, Boolean> stepsAfter(long position, Predicate<String> tenants) {
    Map<String, Boolean> erasures = new HashMap<>();
    jobConnection
        .log()
        .forEach(
            position,
            head(),
            ERASING,
            entry -> {
              Object event = LogFormat.CODEC.decode(entry).payload();
              if (!tenants.test(
                  event instanceof RemovalEvent removal ? removal.tenant() : entry.tenant())) {
                return;
              }
              if (event instanceof ErasureEvent.Step || event instanceof RemovalEvent.Started) {
                erasures.put(entry.stream(), false);
              } else {
                erasures.replace(entry.stream(), true);
              }
            });
    return erasures;
  }

  /**
   * Passes each entry to the action. Returns false if it stopped at a gap in format 1's rows that
   * is wider than a page. An entry that a pending removal covers is passed as that will leave it.
   */
  boolean forEach(long upTo, Consumer<LogEntry> action) {
    Predicate<LogEntry> covered = coveredByRemoval();
    for (long position = 0; position < upTo; ) {
      List<LogEntry> page =
          jobConnection
              .log()
              .storedPage(
                  position, jobConnection.log().advance(position, LogReader.PAGE, upTo), Set.of());
      jobConnection.commit(); // A slow reader must not hold a transaction open.
      if (page.isEmpty()) {
        return false;
      }
      page.forEach(entry -> action.accept(covered.test(entry) ? entry.removed() : entry));
      position = page.get(page.size() - 1).position();
    }
    return true;
  }

  private Predicate<LogEntry> coveredByRemoval() {
    try {
      return has(StreamIndex.TABLE)
          ? PendingRemoval.coveredIn(jobConnection.log())
          : entry -> false;
    } catch (LogDamageException | JacksonException | EventCodec.UnknownEventException damage) {
      return entry -> false; // The entry is reported when its turn comes.
    }
  }

  /** False if the document was met a short while ago, and so need not be read again. */
  boolean isNew(EvidenceCitation cited) {
    if (recent.size() == MAX_REMEMBERED_DOCUMENTS) {
      recent.clear();
    }
    return recent.add(cited);
  }

  private void export(EvidenceCitation cited, ExportWriter export) {
    try (InputStream content = open(cited).orElse(null)) {
      if (content != null && cited.isFile()) {
        export.file(cited, content);
      } else if (content != null) {
        export.document(cited, content.readAllBytes());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** What is wrong with the stored content, as the end of a sentence. */
  Optional<String> damageTo(EvidenceCitation cited) {
    try (InputStream content = open(cited).orElse(null)) {
      if (content == null) {
        return Optional.of("is missing");
      }
      return cited.matches(content) ? Optional.empty() : Optional.of("does not match its hash");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Optional<InputStream> open(EvidenceCitation cited) throws IOException {
    if (!cited.isFile()) {
      return document(cited).map(ByteArrayInputStream::new);
    }
    if (evidence != null) {
      return evidence.openFile(cited.tenant(), cited.sha256());
    }
    return has("docket_file")
        ? FileTable.open(jobConnection, cited.tenant(), cited.sha256())
        : Optional.empty();
  }

  private Optional<byte[]> document(EvidenceCitation cited) {
    if (evidence != null) {
      return evidence.get(cited.tenant(), cited.sha256());
    }
    return has("docket_evidence")
        ? EvidenceTable.find(jobConnection.sql(), cited.tenant(), cited.sha256())
        : Optional.empty();
  }

  boolean has(String table) {
    return tables.contains(table);
  }
}
