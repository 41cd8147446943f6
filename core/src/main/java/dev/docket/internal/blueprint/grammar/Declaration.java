package dev.docket.internal.blueprint.grammar;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.grammar.Grammar.Shape;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.source.Position;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A mapping in the source, validated against its {@link Grammar}. The constructor reports unknown,
 * missing and malformed keys, so the linking passes see only values of the right shape. A misspelt
 * key is read as the intended one, so that one mistake gives one error.
 */
public final class Declaration {
  private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[_-]+");

  private final LinkDiagnostics diagnostics;
  private final Grammar grammar;
  private final SourceString name;
  private final String token;
  private final SourceNode source;
  private final Map<String, SourceNode.Entry> entries = new LinkedHashMap<>();
  private final Set<String> malformedKeys = new HashSet<>();

  public Declaration(
      LinkDiagnostics diagnostics,
      Grammar grammar,
      SourceString name,
      String token,
      SourceNode source) {
    this.diagnostics = diagnostics;
    this.grammar = grammar;
    this.name = name;
    this.token = token;
    this.source = source;
    diagnostics.countWork(1, name.position(), token);
    if (source instanceof SourceNode.Mapping mapping) {
      mapping.entries().values().forEach(entry -> addEntry(entry, mapping));
    } else if (!isNull(source)) {
      error(source.position(), "The " + this + " must be a mapping of keys to values.");
      malformedKeys.addAll(grammar.keys().keySet());
    }
    grammar.keys().entrySet().stream()
        .filter(key -> key.getValue().required())
        .forEach(key -> require(key.getKey()));
  }

  public String name() {
    return name.text();
  }

  public SourceString nameInSource() {
    return name;
  }

  public String token() {
    return token;
  }

  /** The module of a declaration that is in one. */
  public String module() {
    return token.substring(0, Math.max(0, token.indexOf('.')));
  }

  public SourceNode source() {
    return source;
  }

  public Grammar grammar() {
    return grammar;
  }

  /** A copy with another token, for each use of a reusable facet. */
  public Declaration withToken(String otherToken) {
    return new Declaration(diagnostics, grammar, name, otherToken, source);
  }

  /**
   * Creates a child that the language implies. It is empty, or has the body of a declaration whose
   * name was misspelt.
   */
  public Declaration implied(Grammar kind, String impliedName, @Nullable Declaration misnamed) {
    SourceNode body =
        misnamed == null ? new SourceNode.Mapping(name.position(), Map.of()) : misnamed.source;
    return child(kind, new SourceString(impliedName, name.position()), impliedName, body);
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Whether the key is present, even if its value is malformed. */
  public boolean mentions(String key) {
    return has(key) || malformedKeys.contains(key);
  }

  public @Nullable SourceNode node(String key) {
    SourceNode.Entry entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  /** The value with its numbers normalized, or null if it is absent or null. */
  public @Nullable JsonNode value(String key) {
    SourceNode node = node(key);
    return node == null || isNull(node) ? null : CanonicalForm.normalizeNumbers(node.toJson());
  }

  public @Nullable SourceString text(String key) {
    return SourceString.of(node(key));
  }

  public @Nullable String string(String key) {
    SourceString string = text(key);
    return string == null ? null : string.text();
  }

  /** The label, or else the name as words: {@code weightKg} gives "Weight kg". */
  public String label() {
    return requireNonNullElse(string("label"), asWords(name()));
  }

  public static String asWords(String name) {
    String words = WORD_BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
    return words.isEmpty() ? name : Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  public boolean flag(String key, boolean absent) {
    JsonNode value = value(key);
    return value == null ? absent : value.booleanValue();
  }

  public long integer(String key, long least, long most, long absent) {
    JsonNode value = value(key);
    if (value == null) {
      return absent;
    }
    if (!value.canConvertToLong()
        || value.longValue() < least
        || exceeds(value.longValue(), most)) {
      errorInValue(key, "'" + key + "' must be from " + least + " to " + most + ".");
      return absent;
    }
    return value.longValue();
  }

  public List<SourceString> strings(String key) {
    return strings(key, node(key));
  }

  public List<List<SourceString>> groups(String key) {
    return items(node(key)).stream().map(group -> strings(key, group)).toList();
  }

  /** The entries of a mapping whose keys the author chooses. */
  public Collection<SourceNode.Entry> entries(String key) {
    return entriesOf(node(key));
  }

  public static Collection<SourceNode.Entry> entriesOf(@Nullable SourceNode node) {
    return node instanceof SourceNode.Mapping mapping ? mapping.entries().values() : List.of();
  }

  public @Nullable Declaration onlyChild(String key) {
    List<Declaration> found = children(key);
    return found.isEmpty() ? null : found.get(0);
  }

  /** The declarations under a key, in the order written. */
  public List<Declaration> children(String key) {
    SourceNode.Entry entry = entries.get(key);
    Grammar.Key rule = grammar.keys().get(key);
    Grammar kind = rule == null ? null : rule.child();
    if (entry == null || rule == null || kind == null) {
      return List.of();
    }
    List<SourceNode> items = items(entry.value());
    return switch (rule.shape()) {
      case NAMED, ORDERED ->
          entries(key).stream().map(each -> namedChild(kind, key, each)).toList();
      case PARAMETERS ->
          entries(key).stream()
              .map(each -> child(kind, SourceString.keyOf(each), each.key(), expandShorthand(each)))
              .toList();
      case LISTED ->
          IntStream.range(0, items.size())
              .mapToObj(i -> listItem(kind, key + "." + i, items.get(i)))
              .toList();
      default -> List.of(child(kind, SourceString.keyOf(entry), key, expandShorthand(entry)));
    };
  }

  /** Visits this and everything declared under it. */
  public void walk(Consumer<Declaration> visitor) {
    visitor.accept(this);
    entries.keySet().forEach(key -> children(key).forEach(child -> child.walk(visitor)));
  }

  /** See {@link LinkDiagnostics#exceeds}. */
  public boolean exceeds(long size, long limit) {
    return diagnostics.exceeds(size, limit);
  }

  public void require(String key) {
    if (!mentions(key)) {
      error("The " + this + " needs '" + key + "'.");
    }
  }

  /**
   * Reports an error for each of the keys that is present. The reason completes a sentence that
   * starts with the key.
   */
  public void forbid(String reason, String... keys) {
    for (String key : keys) {
      SourceNode.Entry entry = entries.get(key);
      if (entry != null && !diagnostics.hasErrorAt(entry.position())) {
        error(entry.position(), "'" + key + "' " + reason + ".");
      }
    }
  }

  public void error(String message) {
    error(name.position(), message);
  }

  public void error(Position at, String message) {
    diagnostics.error(at, token, message);
  }

  public void error(Position at, String message, @Nullable String suggestion) {
    diagnostics.error(at, token, message, suggestion);
  }

  public void errorInValue(String key, String message) {
    SourceNode node = node(key);
    error(node == null ? name.position() : node.position(), message);
  }

  /** Reports an error at an offset into a value's text. */
  public void errorInText(
      SourceNode value, int offset, String textToken, String message, @Nullable String suggestion) {
    Position at =
        value instanceof SourceNode.Scalar scalar
            ? diagnostics.locate(scalar, offset)
            : value.position();
    diagnostics.error(at, textToken, message, suggestion);
  }

  /** Reports a name that is none of the candidates, and returns the nearest of them. */
  public @Nullable String reportUnknown(
      SourceString written, String what, Collection<String> candidates) {
    return diagnostics.reportUnknown(written, token, what, candidates);
  }

  /** Whether the name is among the candidates. It is reported if not. */
  public boolean checkKnown(SourceString written, String what, Collection<String> candidates) {
    boolean known = candidates.contains(written.text());
    if (!known) {
      reportUnknown(written, what, candidates);
    }
    return known;
  }

  @Override
  public String toString() {
    return name().isEmpty() ? grammar.noun() : grammar.noun() + " " + name.quoted();
  }

  /**
   * Indexes the entries under a key. An unknown name is reported, and read as the nearest known.
   */
  public Map<String, SourceNode.Entry> entriesByName(
      String key, String what, Collection<String> names) {
    Map<String, SourceNode.Entry> known = new TreeMap<>();
    for (SourceNode.Entry entry : entries(key)) {
      if (names.contains(entry.key())) {
        known.put(entry.key(), entry);
      } else {
        String meant = reportUnknown(SourceString.keyOf(entry), what, names);
        if (meant != null) {
          known.putIfAbsent(meant, entry);
        }
      }
    }
    return known;
  }

  private void addEntry(SourceNode.Entry entry, SourceNode.Mapping siblings) {
    Grammar.Key rule = grammar.keys().get(entry.key());
    if (rule == null) {
      handleUnknownKey(entry, siblings);
    } else if (rule.shape().fits(entry.value())) {
      entries.put(entry.key(), entry);
    } else {
      boolean quotable = rule.shape() == Shape.TEXT && entry.value() instanceof SourceNode.Scalar;
      String hint = quotable && !isNull(entry.value()) ? " Put it in quotes." : "";
      String message = "'%s' must be %s.%s".formatted(entry.key(), rule.shape().description, hint);
      error(entry.value().position(), message);
      malformedKeys.add(entry.key());
      if (rule.shape() == Shape.NAMED) {
        diagnostics.markIncomplete(token);
      }
    }
  }

  private void handleUnknownKey(SourceNode.Entry entry, SourceNode.Mapping siblings) {
    if (isNull(entry.value()) && !entry.key().matches("\\w*")) {
      error(
          entry.position(),
          "Unknown key "
              + SourceString.quote(entry.key())
              + ". Inside { }, a comma ends a value: put the whole value in quotes.");
      // What came before the comma is only part of a value.
      entries.keySet().stream().reduce((earlier, later) -> later).ifPresent(this::markMalformed);
      return;
    }
    String meant = reportUnknown(SourceString.keyOf(entry), "key", grammar.keys().keySet());
    if (meant != null && siblings.get(meant) == null) {
      malformedKeys.add(meant);
      if (requireNonNull(grammar.keys().get(meant)).shape().fits(entry.value())) {
        entries.put(meant, entry);
      }
    }
  }

  private void markMalformed(String key) {
    entries.remove(key);
    malformedKeys.add(key);
  }

  private List<SourceString> strings(String key, @Nullable SourceNode list) {
    List<SourceNode> items =
        list != null && SourceString.of(list) != null ? List.of(list) : items(list);
    diagnostics.countWork(items.size(), name.position(), token);
    Map<String, SourceString> strings = new LinkedHashMap<>();
    for (SourceNode item : items) {
      SourceString string = SourceString.of(item);
      if (string == null) {
        error(item.position(), "Each item of '" + key + "' must be text. Put it in quotes.");
      } else if (strings.putIfAbsent(string.text(), string) != null) {
        error(item.position(), string.quoted() + " is listed twice.");
      }
    }
    return List.copyOf(strings.values());
  }

  /**
   * A child's part of its token. Below the program, all but modules are prefixed with their key, so
   * that they cannot collide with a module.
   */
  private Declaration namedChild(Grammar kind, String key, SourceNode.Entry entry) {
    String prefix = grammar == Grammar.PROGRAM && !key.equals("modules") ? key + "." : "";
    return child(kind, SourceString.keyOf(entry), prefix + entry.key(), entry.value());
  }

  private Declaration listItem(Grammar kind, String segment, SourceNode item) {
    return child(kind, new SourceString("", item.position()), segment, item);
  }

  private Declaration child(Grammar kind, SourceString childName, String segment, SourceNode node) {
    return new Declaration(
        diagnostics,
        kind,
        childName,
        grammar == Grammar.PROGRAM ? segment : token + "." + segment,
        node);
  }

  /** {@code of: string} is short for {@code of: {type: string}}. */
  private static SourceNode expandShorthand(SourceNode.Entry entry) {
    SourceNode value = entry.value();
    return value instanceof SourceNode.Mapping
        ? value
        : new SourceNode.Mapping(
            value.position(),
            Map.of("type", new SourceNode.Entry("type", value.position(), value)));
  }

  private static List<SourceNode> items(@Nullable SourceNode node) {
    return node instanceof SourceNode.Sequence sequence ? sequence.items() : List.of();
  }

  public static boolean isNull(SourceNode node) {
    return node instanceof SourceNode.Scalar scalar && scalar.value().isNull();
  }
}
