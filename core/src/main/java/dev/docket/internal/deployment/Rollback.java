package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.DataConflict;
import dev.docket.error.RefusedException;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.deployment.IdLayout.FieldId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The return to a program that was in force before. Entities and fields are paired by their ids,
 * and a retired one takes its id back, and with it every value that the log has under that id.
 * Where no id holds the right values, the rollback is refused and must go in steps.
 */
public final class Rollback {
  private final long generation;
  private final long current;
  private final LongFunction<Program> history;
  private final Map<Long, Program> linked = new HashMap<>();
  private final Set<Integer> revived = new HashSet<>();
  private final Map<Integer, String> undone = new HashMap<>();

  /** A field as one generation had it. */
  private record Version(long generation, EntityCodec codec, Field field) {
    FieldId ids() {
      return codec.ids(field);
    }
  }

  /**
   * @param history gives the program of each generation up to the current one
   */
  public Rollback(long generation, long current, LongFunction<Program> history) {
    this.generation = generation;
    this.current = current;
    this.history = history;
  }

  public long generation() {
    return generation;
  }

  /** The ids of the stored fields that come back. No check has seen their values since. */
  public Set<Integer> revived() {
    return revived;
  }

  /**
   * The token of each field whose {@code migrate} is undone, by its id. What requests have written
   * to such a field has no place in the earlier program.
   */
  public Map<Integer, String> undone() {
    return undone;
  }

  Program target() {
    return program(generation);
  }

  /** The entities of the program in force, by the names that the target has for them. */
  Map<String, Entity> predecessors() {
    Map<String, Entity> found = new HashMap<>();
    target()
        .layout()
        .entities()
        .forEach(
            (name, ids) ->
                program(current)
                    .codec(ids.id())
                    .ifPresent(codec -> found.put(name, codec.entity())));
    return found;
  }

  /** Assigns the ids of one of the target's entities. */
  void evolve(Entity entity, FieldEvolution fields) {
    EntityCodec target = target().codec(entity);
    int revivedBefore = revived.size();
    for (Field field : FieldEvolution.ordered(entity)) {
      FieldId wanted = target.ids(field);
      Version last = last(target.id(), wanted, version -> true);
      Field was = last.generation() == current ? last.field() : null;
      if (!field.isStored()) {
        if (was == null) {
          if (field.freeze() != null) {
            requireSameChoices(field, last);
          }
          fields.keep(field, null, wanted);
        } else {
          fields.carry(field, was);
          fields
              .ids()
              .computeIfPresent(
                  field.name(), (name, id) -> id.withExpressions(wanted.expressions()));
        }
        continue;
      }
      List<String> applied =
          was != null || !wasUndone(last) ? last.ids().expressions() : List.<String>of();
      if (was != null && applied.equals(wanted.expressions())) {
        fields.carry(field, was);
      } else if (startsWith(applied, wanted.expressions())) {
        fields.keep(
            field,
            was,
            revive(
                field,
                last(
                    target.id(),
                    wanted,
                    version -> version.ids().expressions().equals(wanted.expressions()))));
      } else if (field.migrate() != null
          && program(current).codec(target.id()).isPresent()
          && wanted
              .expressions()
              .equals(Stream.concat(applied.stream(), Stream.of(field.migrate())).toList())) {
        fields.evaluate(field, was, last.ids());
      } else {
        throw refusal(
            field,
            "The field's values came from migrations that have been undone. Deploy the generations that ran them first, in order.");
      }
    }
    fields.freezeAll(field -> last(target.id(), target.ids(field), version -> true).codec());
    findUndone(target, revived.size() > revivedBefore);
  }

  private FieldId revive(Field field, Version last) {
    FieldType was = last.field().type();
    boolean readable =
        last.field().isStored()
            && was.valueType().getClass() == field.type().valueType().getClass()
            && (was instanceof FieldType.Ref || was.valueType().equals(field.type().valueType()))
            && !(was instanceof FieldType.Decimal finer
                && field.type() instanceof FieldType.Decimal coarser
                && finer.scale() > coarser.scale());
    if (!readable) {
      throw refusal(
          field,
          "The field last had its values under another type. Roll back to generation "
              + last.generation()
              + " first.");
    }
    requireSameChoices(field, last);
    FieldId id = last.ids();
    revived.add(id.id());
    // Only instances from its retirement lack a field that the entity always had.
    return id.backfill() == null && field.defaultValue() != null && isOriginal(last)
        ? id.withBackfill(FieldEvolution.backfill(field))
        : id;
  }

  /** An id's values have the names that its choices had while it was in use. */
  private void requireSameChoices(Field field, Version last) {
    var renames = new Renames(program(last.generation()), target());
    if (!renames.choices(last.codec().entity(), last.field()).isEmpty()) {
      throw refusal(
          field,
          "The field last had its values under other choices. Roll back to generation "
              + last.generation()
              + " first.");
    }
  }

  private boolean isOriginal(Version version) {
    return LongStream.rangeClosed(1, generation)
        .boxed()
        .flatMap(each -> program(each).codec(version.codec().id()).stream())
        .findFirst()
        .orElseThrow()
        .field(version.ids().id())
        .isPresent();
  }

  /** Whether a migrated field was taken away by a rollback, rather than retired. */
  private boolean wasUndone(Version last) {
    Program next = program(last.generation() + 1);
    return next.layout().restores() != null
        && next.codec(last.codec().id())
            .filter(
                codec ->
                    !next.blueprint()
                        .retired()
                        .contains(codec.entity().name() + "." + last.field().name()))
            .isPresent();
  }

  /**
   * Notes the migrated ids that the target does not build on. One that is retired counts only if
   * the entity gets back a field, which it may have replaced.
   */
  private void findUndone(EntityCodec target, boolean revives) {
    for (long each = generation + 1; each <= current; each++) {
      EntityCodec then = program(each).codec(target.id()).orElse(null);
      for (Field field : then == null ? List.<Field>of() : then.entity().slots()) {
        FieldId id = requireNonNull(then).ids(field);
        List<String> wanted =
            target
                .field(id.firstId())
                .map(same -> target.ids(same).expressions())
                .orElse(List.of());
        boolean inUse =
            program(current).codec(target.id()).flatMap(now -> now.field(id.firstId())).isPresent()
                && !target()
                    .blueprint()
                    .retired()
                    .contains(target.entity().name() + "." + field.name());
        if (field.isStored() && !startsWith(wanted, id.expressions()) && (inUse || revives)) {
          undone.put(id.id(), field.token());
        }
      }
    }
  }

  /** The latest version of a field that meets a condition, which the target's own must. */
  private Version last(int entity, FieldId id, Predicate<Version> condition) {
    for (long each = current; ; each--) {
      long at = each;
      Optional<Version> found =
          program(at)
              .codec(entity)
              .flatMap(
                  codec -> codec.field(id.firstId()).map(field -> new Version(at, codec, field)))
              .filter(condition);
      if (found.isPresent()) {
        return found.get();
      }
    }
  }

  private Program program(long of) {
    return linked.computeIfAbsent(of, history::apply);
  }

  private static boolean startsWith(List<String> whole, List<String> start) {
    return whole.size() >= start.size() && whole.subList(0, start.size()).equals(start);
  }

  private static RefusedException refusal(Field field, String message) {
    return DeploymentRefusals.invalid(
        "The rollback cannot restore stored data.\n" + field.token() + ": " + message,
        List.of(new DataConflict(field.token(), message, DataConflict.INSTANCE, 0, List.of())));
  }
}
