package dev.docket.internal.action.instance;

import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LoggedEvent;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Applies instance events to rows under one program. Live tables, rebuilt tables and history tables
 * are all filled by it.
 */
public final class InstanceEventApplier {
  /** The types of event that change rows. */
  public static final Set<Class<?>> EVENTS =
      Stream.concat(InstanceEvent.TYPES.stream(), Stream.of(MigratedValues.class))
          .collect(Collectors.toUnmodifiableSet());

  private final Program program;
  private final ComputedFields computed;

  /** Applies events under the latest version of the language. */
  public InstanceEventApplier(Program program) {
    this(program, LanguageVersion.LATEST);
  }

  /**
   * A computed field that fails is absent: an earlier program may have allowed a state that this
   * one cannot compute from.
   */
  public InstanceEventApplier(Program program, LanguageVersion language) {
    this.program = program;
    this.computed = new ComputedFields(program.blueprint(), language, (field, cause) -> {});
  }

  /** Applies one of the {@link #EVENTS}, or a step of an erasure, to the rows of its tenant. */
  public void apply(LoggedEvent event, RowStore rows) {
    if (event.payload() instanceof MigratedValues migrated) {
      program
          .codec(migrated.entity())
          .filter(codec -> codec.isFilledBy(migrated.migration()))
          .ifPresent(codec -> migrated.values().forEach((id, own) -> assign(codec, id, own, rows)));
    } else if (event.payload() instanceof ErasureEvent.Step step) {
      step.cleared().stream()
          .filter(cleared -> cleared.till() == null)
          .forEach(cleared -> clear(cleared, rows));
    } else {
      applyVersion(event, rows);
    }
  }

  /**
   * Removes erased values from a row. One that was built from redacted events lacks them already.
   */
  public void clear(ErasureEvent.Cleared cleared, RowStore rows) {
    program
        .codec(cleared.entity())
        .filter(codec -> cleared.migration() == null || codec.isFilledBy(cleared.migration()))
        .ifPresent(codec -> assign(codec, cleared.id(), cleared.values(), rows));
  }

  /** The instance may have been deleted between the reading of its values and their event. */
  private void assign(EntityCodec codec, String id, ObjectNode values, RowStore rows) {
    rows.find(codec.entity(), id)
        .filter(row -> !row.deleted())
        .ifPresent(
            row ->
                computed.write(
                    rows, row, row.with(row.version(), codec.read(values, row.values()))));
  }

  private void applyVersion(LoggedEvent event, RowStore rows) {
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
    if (event.payload() instanceof InstanceEvent.Erased erased) {
      // A store may keep no tombstones.
      rows.find(codec.entity(), stream.id())
          .ifPresent(
              row ->
                  computed.write(
                      rows,
                      row,
                      row.with(erased.version(), codec.read(erased.after(), row.values()))));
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
          Row.tombstone(codec.entity(), stream.id(), deleted.version(), before.creationPosition()));
    }
  }
}
