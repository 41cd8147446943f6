package dev.docket.internal.projection.replay;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A proposal's view of a time before some of its fields were migrated. The log has no values for
 * those fields then, so each takes what its migrations would have given at that time.
 *
 * @param original the program that was in force
 * @param logged the proposal's state, from the log alone
 * @param translated the original's state, taken through each deployment up to the proposal
 */
record MigratedState(Program original, Program proposal, State logged, State translated)
    implements State {
  /** Whether a field of the proposal got its values from a migration after the original. */
  static boolean isMigratedSince(Program original, EntityCodec codec, Field field) {
    return codec.ids(field).migration() != null
        && !field.hidden()
        && original.codec(codec.id()).flatMap(old -> old.field(codec.fieldId(field))).isEmpty();
  }

  static boolean isNeeded(Program original, Program proposal) {
    return proposal.blueprint().entities().values().stream()
        .anyMatch(
            entity ->
                entity.slots().stream()
                    .anyMatch(field -> isMigratedSince(original, proposal.codec(entity), field)));
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    return logged.find(entity, id).map(this::complete);
  }

  @Override
  public List<Row> referring(Entity entity, Field ref, String id, int limit) {
    if (isMigrated(entity, ref)) {
      throw new SeedState.NotInSeedException(ref.token());
    }
    return logged.referring(entity, ref, id, limit).stream().map(this::complete).toList();
  }

  @Override
  public List<Row> members(
      Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
    return readsMigrated(entity, order.fields().stream())
        ? order.select(all(entity, order.by(), parent, order.token()), after, limit)
        : logged.members(entity, order, parent, after, limit).stream().map(this::complete).toList();
  }

  @Override
  public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    return logged.holder(entity, key, digest);
  }

  /** No index has the values that a migration would have given. */
  @Override
  public Optional<String> lookUp(Entity entity, UniqueKey key, String digest) {
    if (readsMigrated(entity, key.fields().stream())) {
      throw new SeedState.NotInSeedException(key.token());
    }
    return logged.lookUp(entity, key, digest);
  }

  @Override
  public long lastNumber(String sequence) {
    return logged.lastNumber(sequence);
  }

  private boolean isMigrated(Entity entity, Field field) {
    return isMigratedSince(original, proposal.codec(entity), field);
  }

  private Row complete(Row row) {
    if (row.deleted()) {
      return row;
    }
    Entity entity = row.entity();
    @Nullable Object[] values = row.values();
    List<Field> migrated =
        entity.slots().stream().filter(field -> isMigrated(entity, field)).toList();
    if (!migrated.isEmpty()) {
      translated
          .find(entity, row.id())
          .ifPresent(found -> migrated.forEach(field -> values[field.slot()] = found.get(field)));
    }
    var computed = new ComputedFields(proposal.blueprint(), (field, cause) -> {});
    for (Field field : entity.slots()) {
      if (field.computation() instanceof Computation.Rollup && readsMigrated(entity, field)) {
        values[field.slot()] = computed.total(entity, field, members(row, field));
      }
    }
    return computed.derive(row.with(row.version(), values));
  }

  private List<Row> members(Row owner, Field rollup) {
    CollectionField collection =
        owner
            .entity()
            .collection(((Computation.Rollup) requireNonNull(rollup.computation())).collection());
    return all(
        proposal.blueprint().entity(collection.of()), collection.by(), owner.id(), rollup.token());
  }

  private List<Row> all(Entity member, String ref, String parent, String token) {
    List<Row> members = referring(member, member.field(ref), parent, DecisionLimits.MEMBERS + 1);
    if (members.size() > DecisionLimits.MEMBERS) {
      throw new SeedState.NotInSeedException(token);
    }
    return members;
  }

  /** Whether a field is migrated, or computed from one that is. */
  private boolean readsMigrated(Entity entity, Field field) {
    if (field.computation() instanceof Computation.Rollup rollup) {
      CollectionField collection = entity.collection(rollup.collection());
      return readsMigrated(
          proposal.blueprint().entity(collection.of()),
          Stream.concat(Stream.of(collection.by()), rollup.reads()));
    }
    if (field.computation() instanceof Computation.Membership membership) {
      return readsMigrated(entity, membership.reads());
    }
    if (field.computation() instanceof Computation.Derive derive) {
      return readsMigrated(entity, names(derive.expression(), "self"));
    }
    return field.computation() instanceof Computation.Rounded rounded
        ? readsMigrated(entity, Stream.of(rounded.field()))
        : isMigrated(entity, field);
  }

  private boolean readsMigrated(Entity entity, Stream<String> names) {
    return names
        .flatMap(name -> Stream.ofNullable(entity.fields().get(name)))
        .anyMatch(field -> readsMigrated(entity, field));
  }

  private static Stream<String> names(@Nullable Expression expression, String variable) {
    return expression == null
        ? Stream.empty()
        : expression.pathsFrom(variable).stream().map(path -> path.get(0));
  }
}
