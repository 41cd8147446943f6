package dev.docket.internal.projection.receipt;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.WriterReadModels;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jooq.DSLContext;

/**
 * The read model that maps each idempotency key to the log position of its receipt. Actions,
 * clusters and deployments share it.
 */
public final class ReceiptIndex implements ReadModel<ReceiptProjector> {
  public static final ReceiptIndex MODEL = new ReceiptIndex();

  private ReceiptIndex() {}

  /** The receipts as a snapshot has them. */
  public static ReceiptLookup in(ReadSnapshot snapshot) {
    var table = new ReceiptTable(snapshot.sql(), snapshot.version(MODEL).name("receipt"));
    return key -> table.find(key, snapshot.log());
  }

  /** For a statement that asks more: an SQL condition that holds if a key is unused. */
  public static String isUnused(ReadSnapshot snapshot) {
    return "not exists (select 1 from %s where slot = ?)"
        .formatted(snapshot.version(MODEL).name("receipt"));
  }

  /** The parameter of {@link #isUnused}. */
  public static byte[] slotOf(ReceiptKey key) {
    return ReceiptTable.bytes(key);
  }

  /** The receipts as the writer has them. */
  public static ReceiptLookup in(WriterReadModels writerModels) {
    return writerModels.projector(MODEL).receipts(writerModels.log(), writerModels.speculation());
  }

  @Override
  public String name() {
    return "receipts";
  }

  @Override
  public Set<Class<?>> events() {
    return LogFormat.CODEC.types().stream()
        .filter(Receipt.class::isAssignableFrom)
        .collect(Collectors.toSet());
  }

  @Override
  public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
    sql.execute(
        "create table "
            + version.name("receipt")
            + " (slot bytea primary key, position bigint not null)");
  }

  @Override
  public ReceiptProjector projector(DSLContext sql, ReadModelVersion version, Program program) {
    return new ReceiptProjector(sql, version.name("receipt"));
  }

  @Override
  public void deleteRowsOf(JobConnection job, ReadModelVersion version, List<LoggedEvent> events) {
    new ReceiptTable(job.sql(), version.name("receipt"))
        .delete(
            events.stream()
                .filter(event -> event.payload() instanceof Receipt)
                .map(event -> ((Receipt) event.payload()).scopedKey(event.stream()))
                .toList());
  }
}
