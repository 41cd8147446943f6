package dev.docket.internal.deployment;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * One program's names within one scope, for declarations that events refer to by name. Each has a
 * key that outlives its renames: its first name or, if that was taken, {@code name@generation}.
 *
 * @param byKey leaves out each name that is its own key. Merged choices have a key each
 */
record NameTable(Map<String, String> byKey) {
  static final String MODULES = "modules";

  private static final Pattern GENERATED_KEY = Pattern.compile(".*@[0-9]+");

  static String facets(int entity) {
    return entity + "/facets";
  }

  static String actions(int entity) {
    return entity + "/actions";
  }

  static String choices(IdLayout.FieldId field) {
    return field.firstId() + "/choices";
  }

  /** The scope of an input's choices. That of a row's member adds a dot and the member's name. */
  static String choices(int entity, String actionKey, String input) {
    return entity + "/choices/" + actionKey + "/" + input;
  }

  /** Empty for a name that was given up and has not been declared again. */
  List<String> keys(String name) {
    List<String> listed =
        byKey.keySet().stream().filter(key -> name.equals(byKey.get(key))).toList();
    return listed.isEmpty() && !byKey.containsKey(name) ? List.of(name) : listed;
  }

  /** What another program calls the same thing, whether or not that program declares it. */
  List<String> translate(String name, NameTable other) {
    return keys(name).stream()
        .filter(
            key ->
                other.byKey.containsKey(key)
                    || !(byKey.containsKey(key) && GENERATED_KEY.matcher(key).matches()))
        .filter(key -> other.keys(other.name(key)).contains(key))
        .map(other::name)
        .distinct()
        .toList();
  }

  /**
   * The next program's table. A name that is left out keeps its key, unless another takes the name.
   *
   * @param predecessors each name that the next program declares, with those that it continues
   */
  NameTable next(Map<String, List<String>> predecessors, long generation) {
    Map<String, String> next = new TreeMap<>(byKey);
    next.values().removeIf(name -> !predecessors.getOrDefault(name, List.of()).isEmpty());
    predecessors.forEach(
        (name, former) ->
            former.stream().flatMap(old -> keys(old).stream()).forEach(key -> next.put(key, name)));
    for (String name : predecessors.keySet()) {
      if (!next.containsValue(name)) {
        boolean taken = next.containsKey(name) || byKey.containsKey(name);
        next.put(taken ? name + "@" + generation : name, name);
      }
    }
    List<String> names = List.copyOf(next.values());
    next.entrySet()
        .removeIf(
            entry ->
                entry.getKey().equals(entry.getValue())
                    && Collections.frequency(names, entry.getValue()) == 1);
    return new NameTable(next);
  }

  private String name(String key) {
    return byKey.getOrDefault(key, key);
  }
}
