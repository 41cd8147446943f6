package dev.docket.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.link.Grammar.Shape;
import dev.docket.source.Node;
import dev.docket.source.Position;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A mapping in the source, validated against its {@link Grammar}. The constructor reports unknown,
 * missing and malformed keys, so the linking passes see only values of the right shape. A misspelt
 * key is read as the intended one, so that one mistake gives one error.
 */
final class Declaration {
  private final Report report;
  private final Grammar grammar;
  private final Word name;
  private final String token;
  private final Node source;
  private final Map<String, Node.Entry> entries = new LinkedHashMap<>();
  private final Set<String> misshapen = new HashSet<>();

  Declaration(Report report, Grammar grammar, Word name, String token, Node source) {
    this.report = report;
    this.grammar = grammar;
    this.name = name;
    this.token = token;
    this.source = source;
    report.spend(1, name.position(), token);
    if (source instanceof Node.Mapping mapping) {
      mapping.entries().values().forEach(entry -> admit(entry, mapping));
    } else if (!isNull(source)) {
      fault(source.position(), "The " + this + " must be a mapping of keys to values.");
      misshapen.addAll(grammar.keys().keySet());
    }
    grammar.keys().entrySet().stream()
        .filter(key -> key.getValue().required())
        .forEach(key -> require(key.getKey()));
  }

  String name() {
    return name.text();
  }

  Word word() {
    return name;
  }

  String token() {
    return token;
  }

  Grammar grammar() {
    return grammar;
  }

  /** A copy with another token, for each use of a reusable facet. */
  Declaration under(String otherToken) {
    return new Declaration(report, grammar, name, otherToken, source);
  }

  /**
   * Creates a child that the language implies. It is empty, or has the body of a declaration whose
   * name was misspelt.
   */
  Declaration implied(Grammar kind, String impliedName, @Nullable Declaration misnamed) {
    Node body = misnamed == null ? new Node.Mapping(name.position(), Map.of()) : misnamed.source;
    return child(kind, new Word(impliedName, name.position()), impliedName, body);
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Whether the key is present, even if its value is malformed. */
  boolean mentions(String key) {
    return has(key) || misshapen.contains(key);
  }

  @Nullable Node node(String key) {
    Node.Entry entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  /** The value with its numbers normalized, or null if it is absent or null. */
  @Nullable JsonNode value(String key) {
    Node node = node(key);
    return node == null || isNull(node) ? null : Canonical.normal(node.toJson());
  }

  @Nullable Word text(String key) {
    return Word.of(node(key));
  }

  @Nullable String string(String key) {
    Word word = text(key);
    return word == null ? null : word.text();
  }

  /** The label, or else the name as words: {@code weightKg} gives "Weight kg". */
  String label() {
    return requireNonNullElse(string("label"), NameRule.asWords(name()));
  }

  boolean flag(String key, boolean absent) {
    JsonNode value = value(key);
    return value == null ? absent : value.booleanValue();
  }

  long whole(String key, long least, long most, long absent) {
    JsonNode value = value(key);
    if (value == null) {
      return absent;
    }
    if (!value.canConvertToLong() || value.longValue() < least || value.longValue() > most) {
      faultInValue(key, "'" + key + "' must be from " + least + " to " + most + ".");
      return absent;
    }
    return value.longValue();
  }

  List<Word> words(String key) {
    return words(key, node(key));
  }

  List<List<Word>> groups(String key) {
    return items(node(key)).stream().map(group -> words(key, group)).toList();
  }

  /** The entries of a mapping whose keys the author chooses. */
  Collection<Node.Entry> entries(String key) {
    return entriesOf(node(key));
  }

  static Collection<Node.Entry> entriesOf(@Nullable Node node) {
    return node instanceof Node.Mapping mapping ? mapping.entries().values() : List.of();
  }

  @Nullable Declaration one(String key) {
    List<Declaration> found = children(key);
    return found.isEmpty() ? null : found.get(0);
  }

  /** The declarations under a key, in the order written. */
  List<Declaration> children(String key) {
    Node.Entry entry = entries.get(key);
    Grammar.Key rule = grammar.keys().get(key);
    Grammar kind = rule == null ? null : rule.child();
    if (entry == null || rule == null || kind == null) {
      return List.of();
    }
    List<Node> items = items(entry.value());
    return switch (rule.shape()) {
      case NAMED, ORDERED ->
          entries(key).stream()
              .map(each -> child(kind, Word.keyOf(each), step(key, each.key()), each.value()))
              .toList();
      case LISTED ->
          IntStream.range(0, items.size())
              .mapToObj(i -> listed(kind, key + "." + i, items.get(i)))
              .toList();
      default -> List.of(child(kind, Word.keyOf(entry), key, spelledOut(entry)));
    };
  }

  /** Visits this and everything declared under it. */
  void walk(Consumer<Declaration> visitor) {
    visitor.accept(this);
    entries.keySet().forEach(key -> children(key).forEach(child -> child.walk(visitor)));
  }

  void require(String key) {
    if (!mentions(key)) {
      fault("The " + this + " needs '" + key + "'.");
    }
  }

  /**
   * Reports an error for each of the keys that is present. The reason completes a sentence that
   * starts with the key.
   */
  void refuse(String reason, String... keys) {
    for (String key : keys) {
      Node.Entry entry = entries.get(key);
      if (entry != null && !report.hasFaultAt(entry.position())) {
        fault(entry.position(), "'" + key + "' " + reason + ".");
      }
    }
  }

  void fault(String message) {
    fault(name.position(), message);
  }

  void fault(Position at, String message) {
    report.add(at, token, message);
  }

  void fault(Position at, String message, @Nullable String suggestion) {
    report.add(at, token, message, suggestion);
  }

  void faultInValue(String key, String message) {
    Node node = node(key);
    fault(node == null ? name.position() : node.position(), message);
  }

  /** Reports a name that is none of the candidates, and returns the nearest of them. */
  @Nullable String unknown(Word written, String what, Collection<String> candidates) {
    return report.unknown(written, token, what, candidates);
  }

  /** Whether the name is among the candidates. It is reported if not. */
  boolean knows(Word written, String what, Collection<String> candidates) {
    boolean known = candidates.contains(written.text());
    if (!known) {
      unknown(written, what, candidates);
    }
    return known;
  }

  @Override
  public String toString() {
    return name().isEmpty() ? grammar.noun() : grammar.noun() + " " + name.quoted();
  }

  private void admit(Node.Entry entry, Node.Mapping siblings) {
    Grammar.Key rule = grammar.keys().get(entry.key());
    if (rule == null) {
      recover(entry, siblings);
    } else if (rule.shape().fits(entry.value())) {
      entries.put(entry.key(), entry);
    } else {
      boolean quotable = rule.shape() == Shape.TEXT && entry.value() instanceof Node.Scalar;
      fault(
          entry.value().position(),
          "'%s' must be %s.%s"
              .formatted(
                  entry.key(),
                  rule.shape().description,
                  quotable && !isNull(entry.value()) ? " Put it in quotes." : ""));
      misshapen.add(entry.key());
      if (rule.shape() == Shape.NAMED) {
        report.markIncomplete(token);
      }
    }
  }

  private void recover(Node.Entry entry, Node.Mapping siblings) {
    if (isNull(entry.value()) && !entry.key().matches("\\w*")) {
      fault(
          entry.position(),
          "Unknown key "
              + Word.quote(entry.key())
              + ". Inside { }, a comma ends a value: put the whole value in quotes.");
      // What came before the comma is only part of a value.
      entries.keySet().stream().reduce((earlier, later) -> later).ifPresent(this::disregard);
      return;
    }
    String meant = unknown(Word.keyOf(entry), "key", grammar.keys().keySet());
    if (meant != null && siblings.get(meant) == null) {
      misshapen.add(meant);
      if (requireNonNull(grammar.keys().get(meant)).shape().fits(entry.value())) {
        entries.put(meant, entry);
      }
    }
  }

  private void disregard(String key) {
    entries.remove(key);
    misshapen.add(key);
  }

  private List<Word> words(String key, @Nullable Node list) {
    List<Node> items = list != null && Word.of(list) != null ? List.of(list) : items(list);
    report.spend(items.size(), name.position(), token);
    Map<String, Word> words = new LinkedHashMap<>();
    for (Node item : items) {
      Word word = Word.of(item);
      if (word == null) {
        fault(item.position(), "Each item of '" + key + "' must be text. Put it in quotes.");
      } else if (words.putIfAbsent(word.text(), word) != null) {
        fault(item.position(), word.quoted() + " is listed twice.");
      }
    }
    return List.copyOf(words.values());
  }

  /**
   * A child's part of its token. Below the program, all but modules are prefixed with their key, so
   * that they cannot collide with a module.
   */
  private String step(String key, String childName) {
    return grammar == Grammar.PROGRAM && !key.equals("modules") ? key + "." + childName : childName;
  }

  private Declaration listed(Grammar kind, String step, Node item) {
    return child(kind, new Word("", item.position()), step, item);
  }

  private Declaration child(Grammar kind, Word childName, String step, Node node) {
    return new Declaration(
        report, kind, childName, token.isEmpty() ? step : token + "." + step, node);
  }

  /** {@code of: string} is short for {@code of: {type: string}}. */
  private static Node spelledOut(Node.Entry entry) {
    Node value = entry.value();
    return value instanceof Node.Mapping
        ? value
        : new Node.Mapping(
            value.position(), Map.of("type", new Node.Entry("type", value.position(), value)));
  }

  private static List<Node> items(@Nullable Node node) {
    return node instanceof Node.Sequence sequence ? sequence.items() : List.of();
  }

  static boolean isNull(Node node) {
    return node instanceof Node.Scalar scalar && scalar.value().isNull();
  }
}
