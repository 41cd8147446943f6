package dev.docket.internal.cli.adopt;

import java.util.ArrayList;
import java.util.List;

/** The tables and columns that {@code --ignore} names, in any letter case. */
final class IgnoredNames {
  private final List<String> names;
  private final List<String> unused;

  IgnoredNames(List<String> names) {
    this.names = names;
    unused = new ArrayList<>(names);
  }

  boolean has(String name) {
    unused.removeIf(name::equalsIgnoreCase);
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  boolean has(Table table, String column) {
    return has(table.name() + "." + column);
  }

  /** The names that matched nothing so far. */
  List<String> unused() {
    return unused;
  }
}
