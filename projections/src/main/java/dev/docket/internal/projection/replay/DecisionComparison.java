package dev.docket.internal.projection.replay;

import dev.docket.action.ActionResult;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.deployment.ChoiceMapping;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.audit.LoggedAttempt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Compares a recorded decision with a replayed one that has the same outcome, in the names and
 * types of the replaying program. It ignores the names of actions, generated ids, and the order of
 * events and effects.
 */
final class DecisionComparison {
  private static final JsonNode GENERATED = Json.NODES.stringNode("(generated)");

  private final LoggedAttempt logged;
  private final Program original;
  private final Program replaying;
  private final Decision decision;
  private final Set<String> generated;

  /** One thing that a decision did, and the declaration that made it do so. */
  private record Item(String rule, JsonNode content) {}

  DecisionComparison(LoggedAttempt logged, Program original, Program replaying, Decision decision) {
    this.original = original;
    this.logged = logged;
    this.replaying = replaying;
    this.decision = decision;
    generated = Set.copyOf(logged.seed().ids());
  }

  Optional<DecisionDifference> firstDifference() {
    ActionJournal was = logged.journal();
    return compare(
            "changes",
            loggedChanges(),
            decision.changes().stream().flatMap(change -> decidedChange(change).stream()).toList())
        .or(() -> compare("results", was.results(), decision.results(), DecisionComparison::result))
        .or(() -> compare("events", was.events(), decision.events(), DecisionComparison::event))
        .or(
            () ->
                compare(
                    "effects",
                    was.effects().stream().map(effect -> effect(effect, original)).toList(),
                    decision.effects().stream().map(effect -> effect(effect, replaying)).toList()))
        .or(
            () ->
                compare(
                    "evidence",
                    was.evidence(),
                    decision.evidence(),
                    document -> new Item("evidence", Json.tree(document))));
  }

  private <T> Optional<DecisionDifference> compare(
      String aspect, List<T> was, List<T> now, Function<T, Item> item) {
    return compare(aspect, was.stream().map(item).toList(), now.stream().map(item).toList());
  }

  private Optional<DecisionDifference> compare(String aspect, List<Item> was, List<Item> now) {
    Item lost = firstUnmatched(was, now);
    Item gained = firstUnmatched(now, was);
    return Optional.ofNullable(gained == null ? lost : gained)
        .map(
            item ->
                new DecisionDifference(
                    aspect,
                    item.rule(),
                    lost == null ? null : lost.content(),
                    gained == null ? null : gained.content()));
  }

  private @Nullable Item firstUnmatched(List<Item> items, List<Item> others) {
    Map<String, Integer> left = new HashMap<>();
    others.forEach(other -> left.merge(key(other), 1, Integer::sum));
    for (Item item : items) {
      if (left.merge(key(item), -1, Integer::sum) < 0) {
        return item;
      }
    }
    return null;
  }

  private String key(Item item) {
    return CanonicalJson.text(masked(item.content()));
  }

  private JsonNode masked(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      value.forEachEntry((name, member) -> copy.set(name, masked(member)));
      return copy;
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(this::masked).toList());
    }
    return value.isString() && generated.contains(value.stringValue()) ? GENERATED : value;
  }

  /** Leaves out a write that touches only fields which the replaying program has dropped. */
  private List<Item> loggedChanges() {
    List<Item> items = new ArrayList<>();
    for (LoggedEvent event : logged.changes()) {
      InstanceStream stream = InstanceStream.of(event.stream());
      replaying
          .codec(stream.entityId())
          .flatMap(
              codec ->
                  change(
                      codec,
                      stream.id(),
                      (InstanceEvent) event.payload(),
                      values -> withRenamedChoices(codec, values)))
          .ifPresent(items::add);
    }
    return items;
  }

  private Optional<Item> decidedChange(Decision.Change change) {
    EntityCodec codec = replaying.codec(change.after().entity());
    return change(codec, change.after().id(), InstanceEvent.of(codec, change), values -> values);
  }

  private Optional<Item> change(
      EntityCodec codec, String id, InstanceEvent event, UnaryOperator<ObjectNode> translate) {
    ObjectNode content = Json.object().put("entity", codec.entity().name()).put("id", id);
    if (event instanceof InstanceEvent.Created created) {
      content.set("created", values(codec, translate.apply(created.values()), Field::isStored));
    } else if (event instanceof InstanceEvent.Changed changed) {
      ObjectNode written = translate.apply(changed.after());
      ObjectNode after =
          values(codec, written, field -> written.has(Integer.toString(codec.fieldId(field))));
      if (after.isEmpty() && !changed.after().isEmpty()) {
        return Optional.empty();
      }
      content.set("changed", after);
    } else {
      content.put(event instanceof InstanceEvent.Erased ? "erased" : "deleted", true);
    }
    return Optional.of(new Item(event.action(), content));
  }

  /** Renaming its choices gave a field a new id, which the record's values are put under. */
  private ObjectNode withRenamedChoices(EntityCodec codec, ObjectNode written) {
    ObjectNode values = written.deepCopy();
    for (Field field : codec.entity().slots()) {
      formerEnum(codec, field)
          .ifPresent(
              was -> {
                EntityCodec old = original.codec(codec.id()).orElseThrow();
                ChoiceMapping choices = new Renames(original, replaying).choices(old.entity(), was);
                written
                    .optional(Integer.toString(old.fieldId(was)))
                    .ifPresent(
                        value ->
                            values.set(
                                Integer.toString(codec.fieldId(field)), choices.renameWire(value)));
              });
    }
    return values;
  }

  /** The field as the original stored it, if it is an enum that no {@code migrate} has changed. */
  private Optional<Field> formerEnum(EntityCodec codec, Field field) {
    IdLayout.FieldId ids = codec.ids(field);
    return original
        .codec(codec.id())
        .filter(old -> field.type().itemOrSelf() instanceof FieldType.Choice)
        .flatMap(
            old ->
                old.field(ids.firstId())
                    .filter(
                        was ->
                            was.isStored()
                                && old.ids(was).expressions().equals(ids.expressions())));
  }

  /** The record has nothing to compare with a field that was migrated since, or a hidden one. */
  private ObjectNode values(EntityCodec codec, ObjectNode written, Predicate<Field> chosen) {
    @Nullable Object[] values = codec.read(written, codec.backfills());
    ObjectNode named = Json.object();
    codec.entity().slots().stream()
        .filter(
            field ->
                chosen.test(field)
                    && !field.hidden()
                    && (!MigratedState.isMigratedSince(original, codec, field)
                        || formerEnum(codec, field).isPresent()))
        .forEach(field -> named.set(field.name(), FieldValues.write(values[field.slot()])));
    return named;
  }

  private static Item result(ActionResult result) {
    return new Item(
        result.action(),
        Json.object().put("id", result.id()).set("output", Json.tree(result.output())));
  }

  private static Item event(Decision.EmittedEvent event) {
    return new Item(
        event.action(),
        Json.object()
            .put("name", event.name())
            .put("id", event.id())
            .set("payload", event.payload()));
  }

  private Item effect(Decision.PlannedEffect effect, Program planner) {
    ObjectNode content = (ObjectNode) Json.tree(effect);
    Decision.EvaluatedCall send = effect.send();
    if (send != null) {
      content.set(
          "send",
          Json.tree(
              new Renames(planner, replaying).command(send.action(), send.id(), send.payload())));
    }
    return new Item(
        effect.token(), content.without(List.of("effectId", "token", "action", "scope")));
  }
}
