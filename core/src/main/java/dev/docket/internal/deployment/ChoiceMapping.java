package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the choices of one enum are called in another program.
 *
 * @param changed each choice that does not simply keep its name. Going back in time, a merged one
 *     has several counterparts, and one that took another's name has none
 */
public record ChoiceMapping(Map<String, List<String>> changed) {
  public static final ChoiceMapping NONE = new ChoiceMapping(Map.of());

  /** Either type may be a string, which an enum came from or was widened to. */
  static ChoiceMapping between(NameTable from, FieldType was, NameTable to, FieldType is) {
    if (was instanceof FieldType.ListOf former && is instanceof FieldType.ListOf list) {
      return between(from, former.item(), to, list.item());
    }
    if (from.equals(to) || !holdsChoices(was) || !holdsChoices(is)) {
      return NONE;
    }
    Stream<String> values =
        was instanceof FieldType.Choice choice
            ? choice.choices().stream()
            : Stream.concat(from.byKey().values().stream(), to.byKey().keySet().stream())
                .filter(value -> !from.keys(value).isEmpty());
    Map<String, List<String>> changed = new TreeMap<>();
    values.forEach(
        value -> {
          List<String> names =
              from.translate(value, to).stream().filter(name -> accepts(is, name)).toList();
          if (names.isEmpty() ? accepts(is, value) : !names.equals(List.of(value))) {
            changed.put(value, names);
          }
        });
    return new ChoiceMapping(changed);
  }

  public boolean isEmpty() {
    return changed.isEmpty();
  }

  /** A value with no single counterpart stays as it is. */
  public @Nullable Object rename(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(this::rename).toList();
    }
    List<String> names = value instanceof String choice ? changed.get(choice) : null;
    return names != null && names.size() == 1 ? names.get(0) : value;
  }

  /** As {@link #rename(Object)}, for a value in its wire form. */
  public JsonNode renameWire(JsonNode value) {
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(this::renameWire).toList());
    }
    return value.isString() && rename(value.stringValue()) instanceof String name
        ? Json.NODES.stringNode(name)
        : value;
  }

  /** Throws {@link InvalidValue} for a value with no single counterpart. */
  public @Nullable Object renameExactly(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return FieldValues.mapItems(items, this::renameExactly);
    }
    List<String> names = value instanceof String choice ? changed.get(choice) : null;
    if (names != null && names.size() != 1) {
      throw new InvalidValue(
          (names.isEmpty()
                  ? "is unknown, since '%s' named another choice in that program".formatted(value)
                  : "is unknown, since %s were merged into '%s'"
                      .formatted(String.join(" and ", names), value))
              + ". Deploy a program whose migrate converts the values back");
    }
    return rename(value);
  }

  private static boolean holdsChoices(FieldType type) {
    return type instanceof FieldType.Choice || type instanceof FieldType.Text;
  }

  private static boolean accepts(FieldType type, String value) {
    return !(type instanceof FieldType.Choice choice) || choice.choices().contains(value);
  }
}
