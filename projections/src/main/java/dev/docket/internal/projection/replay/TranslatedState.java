package dev.docket.internal.projection.replay;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.instance.InstanceMigrator;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.deployment.ValueConversion;
import dev.docket.internal.json.InvalidValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A past state as the following program would have had it, had that been deployed then. Counts and
 * sums keep their values, and it knows no unique values or sequences.
 */
record TranslatedState(State before, Step step) implements State {
  /** One deployment. */
  record Step(FieldLineage lineage, InstanceMigrator migrator, ComputedFields computed) {
    static Step of(SchemaEvolution evolution) {
      return new Step(
          FieldLineage.between(evolution.current(), evolution.next()),
          new InstanceMigrator(evolution),
          new ComputedFields(evolution.next().blueprint(), (field, cause) -> {}));
    }
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    EntityCodec codec = step.lineage().later().codec(entity);
    return step.lineage()
        .earlier()
        .codec(codec.id())
        .flatMap(old -> before.find(old.entity(), id))
        .map(row -> translate(codec, row));
  }

  @Override
  public List<Row> referring(Entity entity, Field ref, String id, int limit) {
    EntityCodec codec = step.lineage().later().codec(entity);
    EntityCodec old = step.lineage().earlier().codec(codec.id()).orElse(null);
    if (old == null) {
      return List.of();
    }
    Field was =
        old.field(codec.fieldId(ref))
            .orElseThrow(() -> new SeedState.NotInSeedException(ref.token()));
    return before.referring(old.entity(), was, id, limit).stream()
        .map(row -> translate(codec, row))
        .toList();
  }

  @Override
  public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    throw new SeedState.NotInSeedException(key.token());
  }

  @Override
  public long lastNumber(String sequence) {
    throw new SeedState.NotInSeedException("the sequence " + sequence);
  }

  private Row translate(EntityCodec codec, Row old) {
    if (old.deleted()) {
      return Row.tombstone(codec.entity(), old.id(), old.version(), old.creationPosition());
    }
    @Nullable Object[] values = codec.backfills();
    for (FieldLineage.Link link : step.lineage().links(codec.id())) {
      try {
        values[link.is().slot()] =
            ValueConversion.convert(link.is().type(), link.choices().rename(old.get(link.was())));
      } catch (InvalidValue unfit) {
        values[link.is().slot()] = null;
      }
    }
    var row =
        new Row(codec.entity(), old.id(), old.version(), old.creationPosition(), false, values);
    return step.computed().derive(step.migrator().migrate(before, old, row, (field, cause) -> {}));
  }
}
