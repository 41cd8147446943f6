package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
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
  static List<LoggedChange> of(
      LogReader log, EntityCodec codec, ActionSeed seed, LoggedEvent logged) {
    Object event = logged.payload();
    if (event instanceof InstanceEvent.Created created) {
      return between(codec, Json.object(), created.values(), false);
    }
    if (event instanceof InstanceEvent.Erased erased) {
      return between(codec, Json.object(), erased.after(), true);
    }
    return event instanceof InstanceEvent.Changed changed
        ? between(
            codec,
            requireNonNullElseGet(changed.before(), () -> priorValues(log, seed, logged)),
            changed.after(),
            true)
        : List.of();
  }

  /** What the seed read of the instance, with what the attempt wrote to it before this event. */
  private static ObjectNode priorValues(LogReader log, ActionSeed seed, LoggedEvent event) {
    InstanceStream instance = InstanceStream.of(event.stream());
    ObjectNode values = Json.object();
    long readVersion = 0;
    for (RecordedReads.InstanceRead read : seed.reads().instances()) {
      if (read.entity() == instance.entityId() && read.id().equals(instance.id())) {
        values.setAll(requireNonNullElseGet(read.values(), Json::object));
        readVersion = read.version();
      }
    }
    if (readVersion < event.sequence()) {
      log.entries(event.stream().encode(), readVersion)
          .limit(event.sequence() - readVersion)
          .map(entry -> (InstanceEvent) LogFormat.CODEC.decode(entry).payload())
          .forEach(earlier -> values.setAll(earlier.written()));
    }
    return values;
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
