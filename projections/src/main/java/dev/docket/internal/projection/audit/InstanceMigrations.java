package dev.docket.internal.projection.audit;

import dev.docket.audit.GetInstanceHistory;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Freeze;
import dev.docket.internal.deployment.ChoiceMapping;
import dev.docket.internal.deployment.DeploymentSeed;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the values that deployments gave to one instance, through the record index. */
record InstanceMigrations(LogReader log, ProgramCache programs, PostingTable postings) {
  /** An instance that is written throughout a backfill is in many of its parts. */
  private static final int MAX_PARTS = 1_000;

  static boolean mayExist(EntityCodec current) {
    return current.entity().slots().stream()
        .anyMatch(field -> current.ids(field).migration() != null);
  }

  /** Newest first, under today's names. */
  List<GetInstanceHistory.Migration> of(InstanceStream instance, Program today) {
    List<Long> deployments = ProgramCache.deploymentsIn(log);
    Map<Integer, ObjectNode> byGeneration = new TreeMap<>(Comparator.reverseOrder());
    for (PostingTable.SortKey key :
        postings.find(
            new IndexTerms(instance.tenant()).migrated(instance.entityId(), instance.id()),
            MAX_PARTS)) {
      var part =
          (MigratedValues) LogFormat.CODEC.decode(log.at(key.position()).orElseThrow()).payload();
      IntStream.rangeClosed(1, deployments.size())
          .filter(
              generation ->
                  deployments.get(generation - 1) > key.position()
                      && programs
                          .generation(log, generation)
                          .codec(instance.entityId())
                          .filter(codec -> codec.isFilledBy(part.migration()))
                          .isPresent())
          .findFirst()
          .ifPresent(
              generation ->
                  byGeneration.merge(
                      generation,
                      part.values().getOrDefault(instance.id(), Json.object()),
                      (newer, older) -> older.setAll(newer)));
    }
    return byGeneration.entrySet().stream()
        .map(
            each ->
                describe(
                    each.getKey(),
                    deployments.get(each.getKey() - 1),
                    each.getValue(),
                    today,
                    instance.entityId()))
        .filter(migration -> !migration.values().isEmpty())
        .toList();
  }

  /** A timeline has today's names throughout, so renaming choices changes nothing in it. */
  private static boolean isRenamedOnly(Renames step, Entity earlier, Field was, Field field) {
    Freeze before = was.freeze();
    Freeze after = field.freeze();
    return was.type().itemOrSelf() instanceof FieldType.Choice
        && field.type().itemOrSelf() instanceof FieldType.Choice
        && was.isStored() == field.isStored()
        && ((before == null || after == null)
            ? Objects.equals(before, after)
            : renamedStates(step, earlier, before).equals(after.states()));
  }

  private static Set<String> renamedStates(Renames step, Entity entity, Freeze freeze) {
    ChoiceMapping states = step.choices(entity, entity.field(freeze.lifecycle()));
    return freeze.states().stream()
        .map(state -> states.renameWire(Json.NODES.stringNode(state)).asString())
        .collect(Collectors.toSet());
  }

  private GetInstanceHistory.Migration describe(
      int generation, long position, ObjectNode given, Program today, int entity) {
    var renames = new Renames(programs.generation(log, generation), today);
    EntityCodec then = renames.from().codec(entity).orElseThrow();
    var step = new Renames(programs.generation(log, generation - 1), renames.from());
    EntityCodec before = step.from().codec(entity).orElse(then);
    List<GetInstanceHistory.MigratedValue> values = new ArrayList<>();
    for (Field field : then.entity().fieldsAsAuthored()) {
      Freeze freeze = field.freeze();
      IdLayout.FieldId ids = then.ids(field);
      JsonNode value =
          given.get(
              Integer.toString(
                  freeze == null ? ids.id() : then.fieldId(then.entity().field(freeze.kept()))));
      if (value != null && !(freeze != null && value.isNull())) {
        boolean evaluated =
            ids.expressions().size()
                > before
                    .field(ids.firstId())
                    .map(was -> before.ids(was).expressions().size())
                    .orElse(0);
        if (!evaluated
            && before
                .field(ids.firstId())
                .filter(was -> isRenamedOnly(step, before.entity(), was, field))
                .isPresent()) {
          continue;
        }
        values.add(
            new GetInstanceHistory.MigratedValue(
                renames.field(then.entity(), field).orElse(field).name(),
                AnyValue.of(renames.choices(then.entity(), field).renameWire(value)),
                freeze != null
                    ? "freezeOn"
                    : evaluated
                        ? ids.expressions().get(ids.expressions().size() - 1)
                        : "conversion"));
      }
    }
    long journal = ProgramCache.deploymentPositions(log).get(generation - 1);
    var seed =
        (DeploymentSeed)
            LogFormat.CODEC.decode(log.chain().at(journal - 1).orElseThrow()).payload();
    return new GetInstanceHistory.Migration(generation, seed.at(), log.endOfUnit(position), values);
  }
}
