package dev.docket.internal.blueprint.grammar;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.json.Json;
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
  SCHEDULE,
  FUNCTION,
  TYPE,
  ENTITY,
  GUARD,
  IMPORT,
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
  PUBLICATION,
  INBOUND,
  CALL;

  /** What a key's value looks like. */
  public enum Shape {
    TEXT("text"),
    FLAG("true or false"),
    WHOLE("a whole number"),
    FLAG_OR_TEXT("true, false or a name"),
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
    ORDERED("a mapping of names to declarations"),
    /** As {@link #ORDERED}, but a type's name may stand for its declaration. */
    PARAMETERS("a mapping of names to types");

    public final String description;

    Shape(String description) {
      this.description = description;
    }

    boolean fits(SourceNode node) {
      JsonNode scalar = node instanceof SourceNode.Scalar value ? value.value() : Json.object();
      return switch (this) {
        case TEXT -> scalar.isString();
        case FLAG -> scalar.isBoolean();
        case FLAG_OR_TEXT -> scalar.isBoolean() || scalar.isString();
        case WHOLE -> CanonicalForm.normalizeNumbers(scalar).isIntegralNumber();
        case TEXTS -> node instanceof SourceNode.Sequence;
        case TEXT_OR_TEXTS -> node instanceof SourceNode.Sequence || scalar.isString();
        case GROUPS ->
            node instanceof SourceNode.Sequence groups
                && groups.items().stream().allMatch(SourceNode.Sequence.class::isInstance);
        case VALUE -> true;
        case EXPRESSION -> node instanceof SourceNode.Scalar;
        case ONE -> node instanceof SourceNode.Mapping;
        case NAME_OR_ONE -> node instanceof SourceNode.Mapping || scalar.isString();
        case LISTED -> node instanceof SourceNode.Sequence || scalar.isNull();
        case VALUES, EXPRESSIONS, EVENTS, NAMED, ORDERED, PARAMETERS ->
            node instanceof SourceNode.Mapping || scalar.isNull();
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
              .required(Shape.TEXT, "blueprint")
              .optional(Shape.TEXTS, "roles")
              .optional(Shape.TEXT, "timeZone", "locale")
              .nested(Shape.ONE, PUBLICATION, "publish")
              .nested(Shape.NAMED, CONFIG, "config")
              .nested(Shape.NAMED, REUSABLE_FACET, "facets")
              .nested(Shape.NAMED, MODULE, "modules");
      case CONFIG -> typed().required(Shape.TEXT, "type").required(Shape.VALUE, "value");
      case PARAM -> withDefault(typed()).required(Shape.TEXT, "type");
      case REUSABLE_FACET -> facet().nested(Shape.NAMED, PARAM, "params");
      case MODULE ->
          new Keys()
              .optional(Shape.TEXT, "label", "renamedFrom")
              .nested(Shape.NAMED, ERROR, "errors")
              .nested(Shape.NAMED, POLICY, "policies")
              .nested(Shape.NAMED, SCHEDULE, "schedules")
              .nested(Shape.NAMED, FUNCTION, "functions")
              .optional(Shape.VALUES, "templates")
              .nested(Shape.NAMED, INBOUND, "inbound")
              .nested(Shape.NAMED, ENTITY, "entities");
      case ERROR ->
          new Keys()
              .optional(Shape.TEXT, "kind", "message")
              .optional(Shape.WHOLE, "status")
              .optional(Shape.FLAG, "retryable", "recoverable")
              .nested(Shape.LISTED, REMEDY, "remedies");
      case REMEDY ->
          new Keys().required(Shape.TEXT, "type").optional(Shape.TEXT, "label", "field", "action");
      case POLICY ->
          new Keys()
              .optional(Shape.EXPRESSION, "check")
              .optional(Shape.TEXT, "use", "error")
              .optional(Shape.VALUES, "with");
      case FUNCTION ->
          new Keys()
              .nested(Shape.PARAMETERS, TYPE, "params")
              .nested(Shape.NAME_OR_ONE, TYPE, "returns")
              .optional(Shape.EXPRESSION, "is")
              .optional(Shape.TEXT, "use");
      case TYPE -> typed().optional(Shape.TEXT, "to").optional(Shape.FLAG, "required");
      case SCHEDULE ->
          new Keys()
              .required(Shape.TEXT, "cron")
              .required(Shape.TEXT, "action")
              .optional(Shape.EXPRESSION, "where")
              .optional(Shape.EXPRESSIONS, "payload")
              .optional(Shape.TEXT, "missed");
      case ENTITY ->
          new Keys()
              .optional(Shape.TEXT, "label", "title", "renamedFrom")
              .optional(Shape.FLAG, "retired")
              .optional(Shape.GROUPS, "indexes")
              .nested(Shape.NAMED, FACET, "facets")
              .nested(Shape.NAMED, PROJECTION, "projections")
              .nested(Shape.ORDERED, GUARD, "guards")
              .nested(Shape.ONE, IMPORT, "import");
      case IMPORT -> new Keys().optional(Shape.TEXTS, "roles");
      case CHECK -> check();
      case GUARD -> check().optional(Shape.TEXTS, "except");
      case PROJECTION ->
          new Keys()
              .optional(Shape.TEXT, "label")
              .optional(Shape.TEXTS, "roles", "fields")
              .optional(Shape.TEXT_OR_TEXTS, "search", "sort")
              .optional(Shape.EXPRESSION, "where")
              .optional(Shape.VALUES, "group")
              .optional(Shape.FLAG, "history");
      case FACET -> facet().optional(Shape.TEXT, "use").optional(Shape.VALUES, "with");
      case FIELD ->
          withDefault(referring())
              .optional(Shape.TEXT, "by", "renamedFrom", "count", "sum")
              .optional(Shape.FLAG, "immutable", "retired", "restate")
              .optional(Shape.TEXT, "onDelete")
              .optional(Shape.TEXTS, "freezeOn")
              .optional(Shape.TEXT_OR_TEXTS, "sort")
              .optional(Shape.VALUE, "unique")
              .optional(Shape.FLAG_OR_TEXT, "personal")
              .optional(Shape.EXPRESSION, "initial", "derive", "where", "migrate");
      case INPUT ->
          withDefault(referring())
              .required(Shape.TEXT, "type")
              .optional(Shape.FLAG_OR_TEXT, "personal");
      case ITEM ->
          referring().optional(Shape.FLAG, "required").nested(Shape.NAMED, INPUT, "fields");
      case ACTION ->
          new Keys()
              .optional(Shape.TEXT, "label", "to", "renamedFrom")
              .optional(Shape.TEXTS, "roles", "policies")
              .optional(Shape.TEXT_OR_TEXTS, "from")
              .optional(Shape.EXPRESSION, "allow")
              .optional(Shape.EXPRESSIONS, "set", "output")
              .optional(Shape.EVENTS, "emit")
              .nested(Shape.NAMED, INPUT, "input")
              .nested(Shape.ORDERED, CHECK, "rules")
              .nested(Shape.ORDERED, EVIDENCE, "evidence")
              .nested(Shape.LISTED, STEP, "then")
              .nested(Shape.NAMED, EFFECT, "effects");
      case EVIDENCE ->
          new Keys()
              .optional(Shape.EXPRESSION, "when")
              .optional(Shape.TEXTS, "mediaTypes")
              .optional(Shape.FLAG, "personal")
              .optional(Shape.WHOLE, "maxBytes");
      case PUBLICATION ->
          new Keys()
              .required(Shape.TEXT, "adapter")
              .optional(Shape.TEXT, "target")
              .optional(Shape.TEXTS, "events");
      case CALL -> call();
      case INBOUND ->
          call()
              .required(Shape.TEXT, "verify")
              .required(Shape.TEXT, "target")
              .optional(Shape.EXPRESSION, "tenant", "when")
              .optional(Shape.TEXT, "renamedFrom");
      case STEP ->
          call().optional(Shape.EXPRESSION, "when", "each", "while").optional(Shape.TEXT, "as");
      case EFFECT ->
          new Keys()
              .required(Shape.TEXT, "adapter")
              .optional(Shape.TEXT, "target", "template", "delay")
              .optional(Shape.EXPRESSION, "when", "at", "while")
              .optional(Shape.EXPRESSIONS, "payload")
              .optional(Shape.WHOLE, "attempts")
              .nested(Shape.ONE, CALL, "send", "onSuccess", "onFailure");
    };
  }

  private static Keys typed() {
    return new Keys()
        .optional(Shape.TEXT, "type", "label", "hint", "format", "pattern")
        .optional(Shape.WHOLE, "minLength", "maxLength", "scale", "maxItems")
        .optional(Shape.VALUE, "min", "max")
        .optional(Shape.TEXTS, "choices")
        .nested(Shape.NAME_OR_ONE, ITEM, "of");
  }

  private static Keys referring() {
    return typed()
        .optional(Shape.TEXT, "to")
        .optional(Shape.EXPRESSION, "allow")
        .optional(Shape.TEXTS, "mediaTypes")
        .optional(Shape.WHOLE, "maxBytes")
        .optional(Shape.VALUES, "renamedChoices");
  }

  private static Keys withDefault(Keys keys) {
    return keys.optional(Shape.FLAG, "required").optional(Shape.VALUE, "default");
  }

  private static Keys facet() {
    return new Keys()
        .nested(Shape.NAMED, FIELD, "fields")
        .optional(Shape.GROUPS, "unique")
        .optional(Shape.TEXT, "lifecycle", "renamedFrom")
        .nested(Shape.ORDERED, CHECK, "invariants")
        .nested(Shape.NAMED, ACTION, "actions");
  }

  private static Keys check() {
    return new Keys().required(Shape.EXPRESSION, "check").optional(Shape.TEXT, "error");
  }

  private static Keys call() {
    return new Keys()
        .required(Shape.TEXT, "action")
        .optional(Shape.EXPRESSION, "id")
        .optional(Shape.EXPRESSIONS, "payload");
  }

  private static final class Keys {
    private final Map<String, Key> keys = new LinkedHashMap<>();

    Keys required(Shape shape, String name) {
      return add(new Key(shape, null, true), name);
    }

    Keys optional(Shape shape, String... names) {
      return add(new Key(shape, null, false), names);
    }

    Keys nested(Shape shape, Grammar child, String... names) {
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
