package dev.docket.internal.blueprint.symbol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.RegexPatterns;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.FunctionType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.support.MediaTypes;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the type and constraints of a field, an input or a constant. */
public final class FieldTypeReader {
  public static final int DEFAULT_MAX_LENGTH = 10_000;
  public static final int MAX_LENGTH = 1_000_000;
  static final int DEFAULT_MAX_ITEMS = 1_000;
  static final int MAX_ITEMS = 100_000;
  public static final int MAX_CHOICES = 1_000;

  /**
   * Each type, and the options that only some types take. A new type also needs a case in {@link
   * #read}.
   */
  public static final Map<String, List<String>> OPTIONS =
      Map.ofEntries(
          Map.entry("string", List.of("minLength", "maxLength", "pattern")),
          Map.entry("integer", List.of("min", "max")),
          Map.entry("decimal", List.of("scale", "min", "max")),
          Map.entry("boolean", List.of()),
          Map.entry("date", List.of()),
          Map.entry("timestamp", List.of()),
          Map.entry("enum", List.of("choices", "renamedChoices")),
          Map.entry("ref", List.of("to", "allow", "onDelete")),
          Map.entry("collection", List.of("of", "by")),
          Map.entry("list", List.of("of", "maxItems")),
          Map.entry("file", List.of("mediaTypes", "maxBytes")));

  private static final List<String> ALL_OPTIONS =
      OPTIONS.values().stream().flatMap(List::stream).distinct().toList();

  /** For values that are written in the program, and so can name no instance. */
  static final FieldTypeReader CONSTANT = new FieldTypeReader(Set.of(), "");

  private final Set<String> entities;
  private final String module;
  private boolean forFunctions;
  private final BiFunction<Declaration, String, @Nullable Expression> allow;

  /** For the symbol table, which is built before a ref's {@code allow} can be compiled. */
  FieldTypeReader(Set<String> entities, String module) {
    this(entities, module, (ref, entity) -> null);
  }

  public FieldTypeReader(
      Set<String> entities,
      String module,
      BiFunction<Declaration, String, @Nullable Expression> allow) {
    this.entities = entities;
    this.module = module;
    this.allow = allow;
  }

  /** For parameters and results: a decimal needs no scale, and no length is limited by default. */
  public static FieldTypeReader ofFunctions(Set<String> entities, String module) {
    var reader = new FieldTypeReader(entities, module);
    reader.forFunctions = true;
    return reader;
  }

  /** The type, or null for a collection and for an invalid declaration. */
  public @Nullable FieldType read(Declaration declared) {
    if (declared.grammar() == Grammar.ITEM && declared.has("fields")) {
      declared.forbid("cannot stand beside 'fields'", "type");
      forbidOtherOptions(declared, "a row", List.of());
      return row(declared);
    }
    declared.require("type");
    SourceString type = declared.text("type");
    if (type == null || !declared.checkKnown(type, "type", OPTIONS.keySet())) {
      return null;
    }
    String misplaced = whyNotAllowed(type.text(), declared.grammar());
    if (misplaced != null) {
      declared.error(type.position(), misplaced);
      return null;
    }
    forbidOtherOptions(
        declared, "the type " + type.text(), requireNonNull(OPTIONS.get(type.text())));
    return switch (type.text()) {
      case "string" -> text(declared);
      case "integer" -> integer(declared);
      case "decimal" -> decimal(declared);
      case "enum" -> choice(declared);
      case "ref" -> ref(declared);
      case "file" -> file(declared);
      case "list" -> list(declared);
      case "collection" -> null;
      default -> FieldType.Plain.valueOf(type.text().toUpperCase(Locale.ROOT));
    };
  }

  /** The entity that a collection holds, or null for any other field. */
  @Nullable String memberEntity(Declaration field) {
    if (!"collection".equals(field.string("type"))) {
      return null;
    }
    if (field.has("of") && field.text("of") == null) {
      field.errorInValue("of", "'of' must name an entity.");
    }
    return entity(field, "of");
  }

  /**
   * Whether the key is a {@code min} or {@code max} over a collection. No bound starts with a
   * letter.
   */
  public static boolean isExtreme(Declaration declared, String key) {
    return declared.grammar() == Grammar.FIELD
        && (key.equals("min") || key.equals("max"))
        && requireNonNullElse(declared.string(key), "").matches("(?s)[A-Za-z].*");
  }

  public static Presentation presentation(Declaration declared, int order) {
    return new Presentation(
        declared.label(), declared.string("hint"), declared.string("format"), order);
  }

  private @Nullable String whyNotAllowed(String type, Grammar place) {

    if (type.equals("collection") && place != Grammar.FIELD) {
      return "Only a field can be a collection. Use a list here.";
    }
    if (type.equals("file") && module.isEmpty()) {
      return "A value written in the program cannot be a file: files are uploaded.";
    }
    return type.equals("ref") && module.isEmpty()
        ? "A value written in the program cannot be a ref: instances belong to tenants."
        : null;
  }

  private static void forbidOtherOptions(Declaration declared, String type, List<String> taken) {
    ALL_OPTIONS.stream()
        .filter(
            option ->
                declared.has(option) && !taken.contains(option) && !isExtreme(declared, option))
        .forEach(option -> declared.forbid("does not apply to " + type, option));
  }

  private FieldType text(Declaration declared) {
    int most =
        (int)
            declared.integer(
                "maxLength", 1, MAX_LENGTH, forFunctions ? MAX_LENGTH : DEFAULT_MAX_LENGTH);
    return new FieldType.Text(
        (int) declared.integer("minLength", 0, most, 0), most, pattern(declared));
  }

  private static @Nullable Pattern pattern(Declaration declared) {
    String pattern = declared.string("pattern");
    if (pattern == null) {
      return null;
    }
    try {
      return RegexPatterns.compile(pattern);
    } catch (ExpressionFailure invalid) {
      declared.errorInValue("pattern", "This won't do: " + invalid.getMessage() + ".");
      return null;
    }
  }

  private static FieldType integer(Declaration declared) {
    var unbounded = new FieldType.Whole(null, null);
    var min = (Long) readBound(declared, "min", unbounded);
    var max = (Long) readBound(declared, "max", new FieldType.Whole(min, null));
    return new FieldType.Whole(min, max);
  }

  private @Nullable FieldType decimal(Declaration declared) {
    if (!forFunctions) {
      declared.require("scale");
    }
    int scale = (int) declared.integer("scale", 0, FieldValues.MAX_SCALE, FunctionType.ANY_SCALE);
    if (scale == FunctionType.ANY_SCALE && !forFunctions) {
      return null;
    }
    BigDecimal min = bound(declared, "min", null);
    return new FieldType.Decimal(scale, min, bound(declared, "max", min));
  }

  private static @Nullable BigDecimal bound(
      Declaration declared, String key, @Nullable BigDecimal least) {
    var finest = new FieldType.Decimal(FieldValues.MAX_SCALE, least, null);
    var bound = (BigDecimal) readBound(declared, key, finest);
    return bound == null ? null : new BigDecimal(bound.stripTrailingZeros().toPlainString());
  }

  private static @Nullable Object readBound(Declaration declared, String key, FieldType type) {
    return isExtreme(declared, key) ? null : ConstantReader.read(declared, key, type);
  }

  private static @Nullable FieldType choice(Declaration declared) {
    declared.require("choices");
    List<SourceString> choices = declared.strings("choices");
    JsonNode written = declared.value("choices");
    if (written != null && (written.isEmpty() || declared.exceeds(written.size(), MAX_CHOICES))) {
      declared.errorInValue("choices", "An enum has 1 to " + MAX_CHOICES + " choices.");
    }
    Map<String, String> renamed = new TreeMap<>();
    for (SourceNode.Entry entry : declared.entries("renamedChoices")) {
      SourceString name = SourceString.of(entry.value());
      if (name == null) {
        declared.error(entry.value().position(), "A choice must be text. Put it in quotes.");
      } else {
        renamed.put(entry.key(), name.text());
      }
    }
    if (declared.exceeds(renamed.size(), MAX_CHOICES)) {
      declared.errorInValue("renamedChoices", "An enum has at most " + MAX_CHOICES + " renames.");
      return null;
    }
    return choices.isEmpty()
        ? null
        : new FieldType.Choice(
            choices.stream().map(SourceString::text).toList(),
            Collections.unmodifiableMap(renamed));
  }

  public static void checkMediaTypes(Declaration declared) {
    for (SourceString type : declared.strings("mediaTypes")) {
      if (!MediaTypes.isRange(type.text())) {
        declared.error(
            type.position(), type.quoted() + " is not a media type, such as application/pdf.");
      }
    }
  }

  private FieldType file(Declaration declared) {
    checkMediaTypes(declared);
    return new FieldType.File(
        declared.strings("mediaTypes").stream()
            .map(type -> MediaTypes.essence(type.text()))
            .toList(),
        declared.integer(
            "maxBytes",
            1,
            FieldType.File.MAX_BYTES,
            forFunctions ? FieldType.File.MAX_BYTES : FieldType.File.DEFAULT_MAX_BYTES));
  }

  private @Nullable FieldType ref(Declaration declared) {
    String entity = entity(declared, "to");
    return entity == null ? null : new FieldType.Ref(entity, allow.apply(declared, entity));
  }

  /** Within a module, its own name may be left out. */
  private @Nullable String entity(Declaration declared, String key) {
    declared.require(key);
    SourceString name = declared.text(key);
    if (name == null) {
      return null;
    }
    SourceString full = name.qualifiedBy(module);
    return declared.checkKnown(full, "entity", entities) ? full.text() : null;
  }

  private @Nullable FieldType list(Declaration declared) {
    declared.require("of");
    int most =
        (int)
            declared.integer(
                "maxItems", 1, MAX_ITEMS, forFunctions ? MAX_ITEMS : DEFAULT_MAX_ITEMS);
    Declaration item = declared.onlyChild("of");
    if (item != null && !item.flag("required", true)) {
      item.errorInValue("required", "A list's items are never absent.");
    }
    FieldType type = item == null ? null : read(item);
    if (type != null
        && declared.grammar() == Grammar.FIELD
        && !(type.valueType() instanceof ValueType.Scalar)) {
      declared.errorInValue(
          "of",
          "A field's list holds text, numbers, booleans, dates, timestamps or choices. Store other items as an entity, and use a collection.");
      return null;
    }
    return type == null ? null : new FieldType.ListOf(type, most);
  }

  private @Nullable FieldType row(Declaration declared) {
    List<Declaration> members = declared.children("fields");
    Map<String, Input> fields = new TreeMap<>();
    for (Declaration member : members) {
      FieldType type = read(member);
      if (type != null) {
        fields.put(
            member.name(),
            InputResolver.link(InputResolver.declared(member, fields.size(), type), type));
      }
    }
    if (members.isEmpty() || declared.exceeds(members.size(), SymbolTableBuilder.MAX_FIELDS)) {
      declared.errorInValue(
          "fields", "A row has 1 to " + SymbolTableBuilder.MAX_FIELDS + " fields.");
    }
    return fields.size() < members.size()
        ? null
        : new FieldType.RowOf(Collections.unmodifiableMap(fields));
  }
}
