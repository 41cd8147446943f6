package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.json.Json;
import dev.docket.source.Node;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The kinds of declaration and the keys that each takes. Linking, the revision and the editors'
 * schema all follow this one table.
 */
public enum Grammar {
  PROGRAM,
  CONFIG,
  REUSABLE_FACET,
  PARAM,
  MODULE,
  ERROR,
  REMEDY,
  POLICY,
  ENTITY,
  GUARD,
  PROJECTION,
  FACET,
  FIELD,
  INPUT,
  ITEM,
  CHECK,
  ACTION,
  EVIDENCE,
  STEP,
  EFFECT,
  CALL;

  /** What a key's value looks like. */
  public enum Shape {
    TEXT("text"),
    FLAG("true or false"),
    WHOLE("a whole number"),
    TEXTS("a list of names, such as [a, b]"),
    TEXT_OR_TEXTS("a name or a list of names, such as [a, b]"),
    GROUPS("a list of lists of fields, such as [[a, b]]"),
    /** Any value: its meaning depends on a type. */
    VALUE("a value"),
    VALUES("a mapping of names to values"),
    EXPRESSION("an expression. Put one that starts with '[' or '{' in quotes"),
    EXPRESSIONS("a mapping of names to expressions"),
    EVENTS("a mapping of event names to their fields"),
    ONE("a mapping"),
    NAME_OR_ONE("a name or a mapping"),
    LISTED("a list"),
    NAMED("a mapping of names to declarations"),
    /** As {@link #NAMED}, but the order is an order of checks, so the revision counts it. */
    ORDERED("a mapping of names to declarations");

    final String description;

    Shape(String description) {
      this.description = description;
    }

    boolean fits(Node node) {
      JsonNode scalar = node instanceof Node.Scalar value ? value.value() : Json.object();
      return switch (this) {
        case TEXT -> scalar.isString();
        case FLAG -> scalar.isBoolean();
        case WHOLE -> Canonical.normal(scalar).isIntegralNumber();
        case TEXTS -> node instanceof Node.Sequence;
        case TEXT_OR_TEXTS -> node instanceof Node.Sequence || scalar.isString();
        case GROUPS ->
            node instanceof Node.Sequence groups
                && groups.items().stream().allMatch(Node.Sequence.class::isInstance);
        case VALUE -> true;
        case EXPRESSION -> node instanceof Node.Scalar;
        case ONE -> node instanceof Node.Mapping;
        case NAME_OR_ONE -> node instanceof Node.Mapping || scalar.isString();
        case LISTED -> node instanceof Node.Sequence || scalar.isNull();
        case VALUES, EXPRESSIONS, EVENTS, NAMED, ORDERED ->
            node instanceof Node.Mapping || scalar.isNull();
      };
    }
  }

  /**
   * One key.
   *
   * @param child the kind of the declarations under it, if it holds any
   */
  public record Key(Shape shape, @Nullable Grammar child, boolean required) {}

  private static final Map<Grammar, Map<String, Key>> TABLE =
      Stream.of(values()).collect(Collectors.toMap(kind -> kind, kind -> kind.declare().build()));

  public Map<String, Key> keys() {
    return requireNonNull(TABLE.get(this));
  }

  /** The kind as a message names it. */
  String noun() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private Keys declare() {
    return switch (this) {
      case PROGRAM ->
          new Keys()
              .need(Shape.TEXT, "blueprint")
              .may(Shape.TEXTS, "roles")
              .may(Shape.TEXT, "timeZone")
              .holds(Shape.NAMED, CONFIG, "config")
              .holds(Shape.NAMED, REUSABLE_FACET, "facets")
              .holds(Shape.NAMED, MODULE, "modules");
      case CONFIG -> typed().need(Shape.TEXT, "type").need(Shape.VALUE, "value");
      case PARAM -> optional(typed()).need(Shape.TEXT, "type");
      case REUSABLE_FACET -> facet().holds(Shape.NAMED, PARAM, "params");
      case MODULE ->
          new Keys()
              .may(Shape.TEXT, "label")
              .holds(Shape.NAMED, ERROR, "errors")
              .holds(Shape.NAMED, POLICY, "policies")
              .holds(Shape.NAMED, ENTITY, "entities");
      case ERROR ->
          new Keys()
              .may(Shape.TEXT, "kind", "message")
              .may(Shape.WHOLE, "status")
              .may(Shape.FLAG, "retryable", "recoverable")
              .holds(Shape.LISTED, REMEDY, "remedies");
      case REMEDY ->
          new Keys().need(Shape.TEXT, "type").may(Shape.TEXT, "label", "field", "action");
      case POLICY ->
          new Keys()
              .may(Shape.EXPRESSION, "check")
              .may(Shape.TEXT, "use", "error")
              .may(Shape.VALUES, "with");
      case ENTITY ->
          new Keys()
              .may(Shape.TEXT, "label", "title", "renamedFrom")
              .may(Shape.FLAG, "retired")
              .holds(Shape.NAMED, FACET, "facets")
              .holds(Shape.NAMED, PROJECTION, "projections")
              .holds(Shape.ORDERED, GUARD, "guards");
      case CHECK -> check();
      case GUARD -> check().may(Shape.TEXTS, "except");
      case PROJECTION ->
          new Keys()
              .may(Shape.TEXT, "label")
              .may(Shape.TEXTS, "roles", "fields")
              .may(Shape.TEXT_OR_TEXTS, "search", "sort")
              .may(Shape.EXPRESSION, "where")
              .may(Shape.FLAG, "history");
      case FACET -> facet().may(Shape.TEXT, "use").may(Shape.VALUES, "with");
      case FIELD ->
          optional(referring())
              .may(Shape.TEXT, "by", "renamedFrom", "count", "sum")
              .may(Shape.FLAG, "immutable", "retired", "restate")
              .may(Shape.VALUE, "unique")
              .may(Shape.EXPRESSION, "initial", "derive", "where");
      case INPUT -> optional(referring()).need(Shape.TEXT, "type");
      case ITEM -> referring().may(Shape.FLAG, "required").holds(Shape.NAMED, INPUT, "fields");
      case ACTION ->
          new Keys()
              .may(Shape.TEXT, "label", "to", "renamedFrom")
              .may(Shape.TEXTS, "roles", "policies")
              .may(Shape.TEXT_OR_TEXTS, "from")
              .may(Shape.EXPRESSION, "allow")
              .may(Shape.EXPRESSIONS, "set", "output")
              .may(Shape.EVENTS, "emit")
              .holds(Shape.NAMED, INPUT, "input")
              .holds(Shape.ORDERED, CHECK, "rules")
              .holds(Shape.ORDERED, EVIDENCE, "evidence")
              .holds(Shape.LISTED, STEP, "then")
              .holds(Shape.NAMED, EFFECT, "effects");
      case EVIDENCE ->
          new Keys()
              .may(Shape.EXPRESSION, "when")
              .may(Shape.TEXTS, "mediaTypes")
              .may(Shape.WHOLE, "maxBytes");
      case CALL -> call();
      case STEP -> call().may(Shape.EXPRESSION, "when", "each").may(Shape.TEXT, "as");
      case EFFECT ->
          new Keys()
              .need(Shape.TEXT, "adapter")
              .may(Shape.TEXT, "target", "delay")
              .may(Shape.EXPRESSION, "when", "at", "while")
              .may(Shape.EXPRESSIONS, "payload")
              .may(Shape.WHOLE, "attempts")
              .holds(Shape.ONE, CALL, "send", "onSuccess", "onFailure");
    };
  }

  private static Keys typed() {
    return new Keys()
        .may(Shape.TEXT, "type", "label", "hint", "format", "pattern")
        .may(Shape.WHOLE, "minLength", "maxLength", "scale", "maxItems")
        .may(Shape.VALUE, "min", "max")
        .may(Shape.TEXTS, "choices")
        .holds(Shape.NAME_OR_ONE, ITEM, "of");
  }

  private static Keys referring() {
    return typed().may(Shape.TEXT, "to").may(Shape.EXPRESSION, "allow");
  }

  private static Keys optional(Keys keys) {
    return keys.may(Shape.FLAG, "required").may(Shape.VALUE, "default");
  }

  private static Keys facet() {
    return new Keys()
        .holds(Shape.NAMED, FIELD, "fields")
        .may(Shape.GROUPS, "unique")
        .may(Shape.TEXT, "lifecycle")
        .holds(Shape.ORDERED, CHECK, "invariants")
        .holds(Shape.NAMED, ACTION, "actions");
  }

  private static Keys check() {
    return new Keys().need(Shape.EXPRESSION, "check").may(Shape.TEXT, "error");
  }

  private static Keys call() {
    return new Keys()
        .need(Shape.TEXT, "action")
        .may(Shape.EXPRESSION, "id")
        .may(Shape.EXPRESSIONS, "payload");
  }

  private static final class Keys {
    private final Map<String, Key> keys = new LinkedHashMap<>();

    Keys need(Shape shape, String name) {
      return add(new Key(shape, null, true), name);
    }

    Keys may(Shape shape, String... names) {
      return add(new Key(shape, null, false), names);
    }

    Keys holds(Shape shape, Grammar child, String... names) {
      return add(new Key(shape, child, false), names);
    }

    Map<String, Key> build() {
      return Collections.unmodifiableMap(keys);
    }

    private Keys add(Key key, String... names) {
      Stream.of(names).forEach(name -> keys.put(name, key));
      return this;
    }
  }
}
