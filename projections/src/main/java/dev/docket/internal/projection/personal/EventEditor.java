package dev.docket.internal.projection.personal;

import dev.docket.audit.GetSubject;
import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Edits copies of events as JSON, and keeps those that change, with the values that they lose. */
final class EventEditor {
  private final Map<Long, Copy> copies = new TreeMap<>();
  private final Set<GetSubject.Value> values = new LinkedHashSet<>();
  private final Set<String> effects = new LinkedHashSet<>();

  private record Copy(Class<?> type, JsonNode original, ObjectNode edited) {}

  /** The copy of an event, which is made at the first call. */
  ObjectNode copy(long position, Object payload) {
    return copies
        .computeIfAbsent(
            position,
            key -> {
              var json = (ObjectNode) Json.tree(payload);
              return new Copy(payload.getClass(), json.deepCopy(), json);
            })
        .edited();
  }

  boolean hasChanged(long position) {
    Copy copy = copies.get(position);
    return copy != null && !copy.original().equals(copy.edited());
  }

  boolean hasChanges() {
    return copies.keySet().stream().anyMatch(this::hasChanged);
  }

  /** What has been taken out. */
  List<GetSubject.Value> values() {
    return List.copyOf(values);
  }

  /** Sets a member to null, and returns whether it had a value. */
  boolean clear(JsonNode object, String member, String place) {
    return object.hasNonNull(member) && replace(object, member, Json.NODES.nullNode(), place);
  }

  /** Returns whether the member had a value. */
  boolean remove(JsonNode object, String member, String place) {
    boolean cleared = clear(object, member, place);
    if (cleared) {
      ((ObjectNode) object).remove(member);
    }
    return cleared;
  }

  /** Returns whether the member was there, with another value. */
  boolean replace(JsonNode object, String member, JsonNode blank, String place) {
    JsonNode value = object.get(member);
    if (value == null || value.equals(blank)) {
      return false;
    }
    note(place, value);
    ((ObjectNode) object).set(member, blank);
    return true;
  }

  void note(String place, JsonNode value) {
    values.add(new GetSubject.Value(place, AnyValue.of(value)));
  }

  void addEffect(String effectId) {
    effects.add(effectId);
  }

  Redaction result(@Nullable String recordId) {
    SortedMap<Long, Object> payloads = new TreeMap<>();
    copies.forEach(
        (position, copy) -> {
          if (hasChanged(position)) {
            payloads.put(position, Json.MAPPER.treeToValue(copy.edited(), copy.type()));
          }
        });
    return new Redaction(recordId, payloads, effects, values());
  }
}
