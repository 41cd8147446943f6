package dev.docket.internal.web.route;

import dev.docket.identity.Actor;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Supplies the body of an export. */
public interface LogExporter {
  /** Refuses an actor who is not an administrator. With no tenant, it writes every log. */
  void export(Actor actor, @Nullable String tenant, OutputStream out);
}
