package dev.docket.internal.cli.adopt;

import dev.docket.internal.cli.io.Terminal;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** What the program does not carry as the source has it, in lines that are safe to print. */
final class Omissions {
  private final SortedSet<String> lines = new TreeSet<>();

  void add(String place, String what) {
    lines.add(Terminal.escape(place + ": " + what));
  }

  void add(Table table, String member, String what) {
    add(table.name() + "." + member, what);
  }

  List<String> lines() {
    return List.copyOf(lines);
  }
}
