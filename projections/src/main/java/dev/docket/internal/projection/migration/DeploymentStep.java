package dev.docket.internal.projection.migration;

import dev.docket.internal.log.writer.WriterCommand;
import java.util.function.Supplier;

/** A step of a deployment that runs in a log's writer, as one unit of work. */
public record DeploymentStep(Kind kind, Supplier<?> work, long heapBytes)
    implements WriterCommand<Object> {
  /** The methods of {@link DeploymentCommitter} say what each does. */
  public enum Kind {
    APPEND,
    PROMISE,
    COMMIT,
    ABORT,
    COPY
  }

  @Override
  public String tenant() {
    return "";
  }

  @Override
  public boolean runsWhilePrepared() {
    return kind == Kind.ABORT || kind == Kind.COPY;
  }
}
