package dev.docket.internal.projection.receipt;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ReadModelVersion;
import org.jooq.DSLContext;

/** The receipt index of the next format, which has another column. */
public final class NextReceipts extends ReceiptIndex {
  @Override
  public boolean servesFormat(int format) {
    return format >= LogFormat.VERSION;
  }

  @Override
  public String shape(Program program) {
    return "next";
  }

  @Override
  public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
    super.createTables(sql, version, program);
    sql.execute("alter table " + version.name("receipt") + " add column uses integer");
  }
}
