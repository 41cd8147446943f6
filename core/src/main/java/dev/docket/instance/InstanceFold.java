package dev.docket.instance;

import dev.docket.deployment.EntityCodec;
import dev.docket.deployment.Program;
import dev.docket.expression.LanguageVersion;
import dev.docket.log.Recorded;
import dev.docket.state.Computed;
import dev.docket.state.Row;
import dev.docket.state.Rows;

/**
 * Folds instance events into rows as a program sees them. Live tables, rebuilt ones and the past
 * all come from this.
 */
public final class InstanceFold {
  private final Program program;
  private final Computed computed;

  /** Under the latest rules. */
  public InstanceFold(Program program) {
    this(program, LanguageVersion.LATEST);
  }

  /**
   * A computed field that fails is absent: an earlier program may have allowed a state that this
   * one cannot compute from.
   */
  public InstanceFold(Program program, LanguageVersion language) {
    this.program = program;
    this.computed = new Computed(program.blueprint(), language, (field, cause) -> {});
  }

  /** Applies an {@link InstanceEvent} to the rows of its tenant. */
  public void apply(Recorded event, Rows rows) {
    InstanceStream stream = InstanceStream.of(event.stream());
    EntityCodec codec = program.codec(stream.entityId()).orElse(null);
    if (codec == null) {
      return;
    }
    if (event.payload() instanceof InstanceEvent.Created created) {
      computed.write(
          rows,
          null,
          new Row(
              codec.entity(),
              stream.id(),
              1,
              event.position(),
              false,
              codec.read(created.values(), codec.backfills())));
      return;
    }
    Row before =
        rows.find(codec.entity(), stream.id())
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "The event at position "
                            + event.position()
                            + " changes an instance that has no row"));
    if (event.payload() instanceof InstanceEvent.Changed changed) {
      computed.write(
          rows,
          before,
          before.with(changed.version(), codec.read(changed.after(), before.values())));
    } else if (event.payload() instanceof InstanceEvent.Deleted deleted) {
      computed.write(
          rows,
          before,
          Row.tombstone(codec.entity(), stream.id(), deleted.version(), before.born()));
    }
  }
}
