package dev.docket.readmodel;

import dev.docket.deployment.Program;
import dev.docket.log.LogMark;
import dev.docket.log.LogReader;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The log and the read models as they stood at one durable position. Valid only inside {@link
 * Store#read}.
 *
 * @param timeline see {@link dev.docket.log.LogTail}. Positions compare only within one
 */
public record Snapshot(
    DSLContext sql, LogReader log, LogMark head, long timeline, Catalog catalog) {
  public long position() {
    return head.position();
  }

  /** Whether the log holds a position, with that link unless none is given. */
  public boolean holds(long position, @Nullable String link) {
    return link == null ? position <= position() : new LogMark(position, link).isIn(log, head);
  }

  public Program program() {
    return catalog.program();
  }
}
