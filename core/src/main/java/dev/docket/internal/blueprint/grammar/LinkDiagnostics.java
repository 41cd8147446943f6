package dev.docket.internal.blueprint.grammar;

import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.link.LinkFault;
import dev.docket.source.Position;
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
public final class LinkDiagnostics {
  public static final int MAX_ERRORS = 200;

  /**
   * The most declarations and names that all passes together may read, with reusable facets
   * expanded.
   */
  static final int MAX_WORK = 3_000_000;

  private static final int MAX_LISTED = 12;
  private static final int MAX_LINE_LENGTH = 2_000;

  private final ParsedSource source;
  private final Map<String, LinkFault> errors = new LinkedHashMap<>();
  private final List<LinkFault> warnings = new ArrayList<>();
  private final Set<String> incomplete = new HashSet<>();
  private int work;

  /** Thrown to stop linking when a limit is exceeded. The error is already recorded. */
  public static final class LimitExceeded extends RuntimeException {
    private LimitExceeded() {
      super(null, null, false, false);
    }
  }

  public LinkDiagnostics(ParsedSource source) {
    this.source = source;
  }

  public void error(Position at, String token, String message) {
    error(at, token, message, null);
  }

  public void error(Position at, String token, String message, @Nullable String suggestion) {
    if (errors.size() >= MAX_ERRORS) {
      throw limitExceeded(at, token, "Linking stops after " + MAX_ERRORS + " faults.");
    }
    addError(at, token, message, suggestion);
  }

  /** Notes something that does not stop the program from linking. */
  public void warn(Position at, String token, String message) {
    if (warnings.size() < MAX_ERRORS) {
      warnings.add(describe(at, token, message, null));
    }
  }

  /**
   * Whether a size is past its limit. A stored revision never is, so a limit that is tested with
   * this may be lowered. Limits are tested while compiling so that a huge program is refused
   * quickly.
   */
  public boolean exceeds(long size, long limit) {
    return size > limit && !source.isStored();
  }

  void countWork(int amount, Position at, String token) {
    work += amount;
    if (exceeds(work, MAX_WORK)) {
      throw limitExceeded(
          at, token, "The program is too large once its reusable facets are expanded.");
    }
  }

  public LimitExceeded limitExceeded(Position at, String token, String message) {
    addError(at, token, message, null);
    return new LimitExceeded();
  }

  /** Reports a name that is none of the candidates, and returns the nearest of them. */
  public @Nullable String reportUnknown(
      SourceString name, String token, String what, Collection<String> candidates) {
    String nearest = Spelling.nearest(name.text(), candidates);
    String message = "Unknown " + what + " " + name.quoted() + ".";
    if (nearest == null && !candidates.isEmpty() && candidates.size() <= MAX_LISTED) {
      message += " Expected one of: " + String.join(", ", new TreeSet<>(candidates)) + ".";
    }
    if (nearest != null || what.equals("key") || isComplete(token)) {
      error(name.position(), token, message, nearest);
    }
    return nearest;
  }

  /**
   * Records that some declarations under a token could not be read. Unknown names in that entity
   * are then not reported, since they may be among those declarations.
   */
  public void markIncomplete(String token) {
    incomplete.add(Stream.of(token.split("\\.", -1)).limit(2).collect(Collectors.joining(".")));
  }

  public boolean isComplete(String token) {
    return incomplete.stream()
        .noneMatch(part -> part.isEmpty() || (token + ".").startsWith(part + "."));
  }

  public boolean hasErrorAt(Position at) {
    return errors.keySet().stream().anyMatch(key -> key.startsWith(at + " "));
  }

  public Position locate(SourceNode.Scalar scalar, int offset) {
    return source.locate(scalar, offset);
  }

  public boolean hasNoErrors() {
    return errors.isEmpty();
  }

  public List<LinkFault> errors() {
    return sorted(errors.values());
  }

  public List<LinkFault> warnings() {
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

  private void addError(Position at, String token, String message, @Nullable String suggestion) {
    errors.putIfAbsent(at + " " + message, describe(at, token, message, suggestion));
  }

  private LinkFault describe(
      Position at, String token, String message, @Nullable String suggestion) {
    String line = source.line(at);
    // A minified file is one line, which would otherwise be repeated in every error.
    String shown = line.length() > MAX_LINE_LENGTH ? "" : line;
    return new LinkFault(at.file(), at.line(), at.column(), token, message, suggestion, shown);
  }
}
