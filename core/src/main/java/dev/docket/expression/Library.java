package dev.docket.expression;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Every function and operator whose operands are all evaluated, under the parser's names for them.
 * Of a name's overloads, the first that fits is the one called.
 */
final class Library {
  static final Library STANDARD = new Library();

  private final Map<String, List<Overload>> overloads = new HashMap<>();

  private Library() {
    NumberFunctions.addTo(this);
    TextFunctions.addTo(this);
    TimeFunctions.addTo(this);
    ListFunctions.addTo(this);
    Relations.addTo(this);
  }

  void add(String name, ValueType result, Overload.Body body, Kind... parameters) {
    addGeneric(name, new Overload.Fixed(result), body, parameters);
  }

  void addGeneric(String name, Overload.Typing typing, Overload.Body body, Kind... parameters) {
    overloads
        .computeIfAbsent(name, unused -> new ArrayList<>())
        .add(new Overload(List.of(parameters), typing, body));
  }

  List<Overload> named(String name) {
    return overloads.getOrDefault(name, List.of());
  }

  Set<String> names() {
    return overloads.keySet();
  }
}
