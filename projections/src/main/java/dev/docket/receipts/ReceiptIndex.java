package dev.docket.receipts;

import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Snapshot;
import dev.docket.receipt.Receipt;
import dev.docket.receipt.Receipts;
import java.util.Set;
import java.util.stream.Collectors;
import org.jooq.DSLContext;

/**
 * The read model that maps each idempotency key to the log position of its receipt. Actions,
 * clusters and deployments share it.
 */
public final class ReceiptIndex implements ReadModel<ReceiptKeeper> {
  public static final ReceiptIndex MODEL = new ReceiptIndex();

  private ReceiptIndex() {}

  /** The receipts as a snapshot has them. */
  public static Receipts in(Snapshot snapshot) {
    var table = new ReceiptTable(snapshot.sql(), snapshot.catalog().edition(MODEL).name("receipt"));
    return slot -> table.find(slot, snapshot.log());
  }

  /** The receipts as the writer has them. */
  public static Receipts in(LiveModels live) {
    return live.keeper(MODEL).receipts(live.log(), live.foresight());
  }

  @Override
  public String name() {
    return "receipts";
  }

  @Override
  public Set<Class<?>> events() {
    return Format.CODEC.types().stream()
        .filter(Receipt.class::isAssignableFrom)
        .collect(Collectors.toSet());
  }

  @Override
  public void create(DSLContext sql, Edition edition, Program program) {
    sql.execute(
        "create table "
            + edition.name("receipt")
            + " (slot bytea primary key, position bigint not null)");
  }

  @Override
  public ReceiptKeeper keeper(DSLContext sql, Edition edition, Program program) {
    return new ReceiptKeeper(sql, edition.name("receipt"));
  }
}
