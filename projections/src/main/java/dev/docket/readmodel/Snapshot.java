package dev.docket.readmodel;

import dev.docket.deployment.Program;
import dev.docket.log.LogReader;
import org.jooq.DSLContext;

/**
 * The log and the read models as they stood at one durable position. Valid only inside {@link
 * Store#read}.
 */
public record Snapshot(DSLContext sql, LogReader log, long position, Catalog catalog) {
  public Program program() {
    return catalog.program();
  }
}
