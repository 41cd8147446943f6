package dev.docket.link;

import dev.docket.source.Node;
import dev.docket.source.Position;
import dev.docket.source.ProgramSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the errors and warnings of one linking. Each error is kept once, though a reusable facet
 * or a policy is linked wherever it is used.
 */
final class Report {
  static final int MAX_FAULTS = 200;

  /**
   * The most declarations and names that all passes together may read, with reusable facets
   * expanded.
   */
  static final int MAX_WORK = 3_000_000;

  private static final int MAX_LISTED = 12;
  private static final int MAX_LINE_LENGTH = 2_000;

  private final ProgramSource source;
  private final Map<String, LinkFault> faults = new LinkedHashMap<>();
  private final List<LinkFault> warnings = new ArrayList<>();
  private final Set<String> incomplete = new HashSet<>();
  private int work;

  /** Thrown to stop linking when a limit is exceeded. The error is already recorded. */
  static final class Halt extends RuntimeException {
    private Halt() {
      super(null, null, false, false);
    }
  }

  Report(ProgramSource source) {
    this.source = source;
  }

  void add(Position at, String token, String message) {
    add(at, token, message, null);
  }

  void add(Position at, String token, String message, @Nullable String suggestion) {
    if (faults.size() >= MAX_FAULTS) {
      throw halt(at, token, "Linking stops after " + MAX_FAULTS + " faults.");
    }
    keep(at, token, message, suggestion);
  }

  /** Notes something that does not stop the program from linking. */
  void warn(Position at, String token, String message) {
    if (warnings.size() < MAX_FAULTS) {
      warnings.add(describe(at, token, message, null));
    }
  }

  void spend(int amount, Position at, String token) {
    work += amount;
    if (work > MAX_WORK) {
      throw halt(at, token, "The program is too large once its reusable facets are expanded.");
    }
  }

  Halt halt(Position at, String token, String message) {
    keep(at, token, message, null);
    return new Halt();
  }

  /** Reports a name that is none of the candidates, and returns the nearest of them. */
  @Nullable String unknown(Word name, String token, String what, Collection<String> candidates) {
    String nearest = Spelling.nearest(name.text(), candidates);
    String message = "Unknown " + what + " " + name.quoted() + ".";
    if (nearest == null && !candidates.isEmpty() && candidates.size() <= MAX_LISTED) {
      message += " Expected one of: " + String.join(", ", new TreeSet<>(candidates)) + ".";
    }
    if (nearest != null || what.equals("key") || isComplete(token)) {
      add(name.position(), token, message, nearest);
    }
    return nearest;
  }

  /**
   * Records that some declarations under a token could not be read. Unknown names in that entity
   * are then not reported, since they may be among those declarations.
   */
  void markIncomplete(String token) {
    incomplete.add(Stream.of(token.split("\\.", -1)).limit(2).collect(Collectors.joining(".")));
  }

  boolean isComplete(String token) {
    return incomplete.stream()
        .noneMatch(part -> part.isEmpty() || (token + ".").startsWith(part + "."));
  }

  boolean hasFaultAt(Position at) {
    return faults.keySet().stream().anyMatch(key -> key.startsWith(at + " "));
  }

  Position locate(Node.Scalar scalar, int offset) {
    return source.locate(scalar, offset);
  }

  boolean isClean() {
    return faults.isEmpty();
  }

  List<LinkFault> faults() {
    return sorted(faults.values());
  }

  List<LinkFault> warnings() {
    return sorted(warnings);
  }

  private static List<LinkFault> sorted(Collection<LinkFault> found) {
    return found.stream()
        .sorted(
            Comparator.comparing(LinkFault::file)
                .thenComparingInt(LinkFault::line)
                .thenComparingInt(LinkFault::column))
        .toList();
  }

  private void keep(Position at, String token, String message, @Nullable String suggestion) {
    faults.putIfAbsent(at + " " + message, describe(at, token, message, suggestion));
  }

  private LinkFault describe(
      Position at, String token, String message, @Nullable String suggestion) {
    String line = source.line(at);
    // A minified file is one line, which would otherwise be repeated in every fault.
    String shown = line.length() > MAX_LINE_LENGTH ? "" : line;
    return new LinkFault(at.file(), at.line(), at.column(), token, message, suggestion, shown);
  }
}
