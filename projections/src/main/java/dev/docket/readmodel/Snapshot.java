package dev.docket.readmodel;

import org.jooq.DSLContext;
import dev.docket.log.LogReader;
import dev.docket.deployment.Program;
/** The log and the read models as they stood at one durable position. Valid only inside {@link Store#read}. */
public record Snapshot(DSLContext sql, LogReader log, long position, Catalog catalog) {
  public Program program() {
    return catalog.program();
  }
}
