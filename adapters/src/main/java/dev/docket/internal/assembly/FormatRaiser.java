package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.FormatRaised;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.writer.FormatHistory;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.support.Faults;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts one log in this Docket's newest format. The read models that differ in it are filled beside
 * the old ones, and one commit switches them and shuts older nodes out.
 */
final class FormatRaiser {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private final Engine engine;

  private record Raise(String by, JobConnection lock, @Nullable ReadModelRebuild rebuild)
      implements WriterCommand<Integer> {
    @Override
    public String tenant() {
      return "";
    }
  }

  FormatRaiser(Engine engine) {
    this.engine = engine;
    engine.aggregates().subscribe(FormatHistory.class);
    engine.writer().handle(Raise.class, this::handle);
  }

  int inForce() {
    return engine.store().read(ReadSnapshot::catalog).format();
  }

  /**
   * Refuses while an older node is live. One that is frozen or cut off is not, and the head's check
   * stops it when it returns.
   */
  void requireNoOlderNode() {
    List<String> older =
        engine.lease().stream()
            .flatMap(lease -> lease.renew().live().stream())
            .filter(node -> node.format() < LogFormat.VERSION)
            .map(node -> Objects.toString(node.address(), node.id().toString()))
            .toList();
    if (!older.isEmpty()) {
      throw ErrorCode.VERSION_CONFLICT.refusal(
          "These nodes cannot read format %d: %s. Upgrade or stop them first."
              .formatted(LogFormat.VERSION, String.join(", ", older)));
    }
  }

  /** Returns false if the log was in that format already. */
  boolean raise(String by) {
    return inForce() < LogFormat.VERSION
        && engine.rebuilder().exclusively(LOCK_TIMEOUT, lock -> raise(by, lock));
  }

  private boolean raise(String by, JobConnection lock) {
    ReadModelCatalog catalog = engine.store().read(ReadSnapshot::catalog);
    if (catalog.format() == LogFormat.VERSION) {
      return false;
    }
    List<ReadModel<?>> changed =
        ReadModel.inFormat(engine.live().models(), LogFormat.VERSION).stream()
            .filter(model -> !model.servesFormat(catalog.format()))
            .toList();
    ReadModelRebuild rebuild =
        changed.isEmpty()
            ? null
            : engine.rebuilder().fill(lock, changed, catalog.program(), new LoggedProgress());
    requireNoOlderNode();
    Faults.await(engine.writer().send(new Raise(by, lock, rebuild)));
    return true;
  }

  private int handle(Raise raise) {
    raise.lock().requireLock();
    ReadModelRebuild rebuild = raise.rebuild();
    if (rebuild != null) {
      rebuild.finish(engine.live());
    }
    engine.live().raiseFormat(rebuild == null ? Map.of() : rebuild.pointers());
    engine.batch().raiseFormat();
    return engine
        .writer()
        .handleNow(new FormatHistory.Append(new FormatRaised(LogFormat.VERSION, raise.by())));
  }
}
