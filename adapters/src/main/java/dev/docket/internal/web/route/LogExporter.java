package dev.docket.internal.web.route;

import dev.docket.identity.Actor;
import java.io.OutputStream;

/** Supplies the body of {@code GET /admin/export}. */
public interface LogExporter {
  /** Refuses an actor who is not an administrator. */
  void export(Actor actor, OutputStream out);
}
