package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The change to one stored field, as an event records it.
 *
 * @param field the field as the program of that time declares it
 */
record LoggedChange(Field field, JsonNode before, JsonNode after) {
  /**
   * Lists an event's changes. A delete event holds no values, so it has none. A change of erased
   * values is from null to null.
   */
  static List<LoggedChange> of(EntityCodec codec, Object event) {
    if (event instanceof InstanceEvent.Created created) {
      return between(codec, Json.object(), created.values(), false);
    }
    if (event instanceof InstanceEvent.Erased erased) {
      return between(codec, Json.object(), erased.after(), true);
    }
    return event instanceof InstanceEvent.Changed changed
        ? between(codec, changed.before(), changed.after(), true)
        : List.of();
  }

  private static List<LoggedChange> between(
      EntityCodec codec, ObjectNode before, ObjectNode after, boolean isChange) {
    return codec.entity().fieldsAsAuthored().stream()
        .filter(
            field ->
                isChange
                    ? after.has(Integer.toString(codec.fieldId(field)))
                    : !value(after, codec.fieldId(field)).isNull())
        .map(
            field ->
                new LoggedChange(
                    field, value(before, codec.fieldId(field)), value(after, codec.fieldId(field))))
        .toList();
  }

  private static JsonNode value(ObjectNode values, int fieldId) {
    return requireNonNullElse(values.get(Integer.toString(fieldId)), Json.NODES.nullNode());
  }
}
