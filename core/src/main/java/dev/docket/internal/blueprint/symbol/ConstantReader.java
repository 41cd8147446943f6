package dev.docket.internal.blueprint.symbol;

import dev.docket.internal.blueprint.grammar.CanonicalForm;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.Constants;
import dev.docket.internal.json.InvalidValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads the constants that are written in a program: configuration, parameters, defaults and
 * bounds.
 */
public final class ConstantReader {
  private ConstantReader() {}

  static Constants config(Declaration program) {
    var config = new Constants(new LinkedHashMap<>(), new TreeMap<>());
    for (Declaration entry : program.children("config")) {
      FieldType type = FieldTypeReader.CONSTANT.read(entry);
      SourceNode value = entry.node("value");
      Object read = type == null || value == null ? null : read(entry, "'value'", value, type);
      put(config, entry.name(), type, read);
    }
    return config;
  }

  /** The parameters of a reusable facet, as one facet that uses it gives them. */
  static Constants params(Declaration reusable, Declaration user) {
    var params = new Constants(new LinkedHashMap<>(), new TreeMap<>());
    List<Declaration> declared = reusable.children("params");
    Map<String, SourceNode.Entry> given =
        user.entriesByName("with", "parameter", declared.stream().map(Declaration::name).toList());
    for (Declaration param : declared) {
      FieldType type = FieldTypeReader.CONSTANT.read(param);
      Object value = type == null ? null : read(param, "default", type);
      SourceNode.Entry entry = given.get(param.name());
      if (entry != null && type != null) {
        value = read(user, "The " + param, entry.value(), type);
      } else if (entry == null && param.value("default") == null && param.flag("required", true)) {
        user.errorInValue("use", "The " + reusable + " needs '" + param.name() + "' under 'with'.");
      }
      put(params, param.name(), type, value);
    }
    return params;
  }

  /** The value under a key, or null if it is absent or invalid. */
  public static @Nullable Object read(Declaration in, String key, FieldType type) {
    SourceNode node = in.node(key);
    return node == null || Declaration.isNull(node) ? null : read(in, "'" + key + "'", node, type);
  }

  private static @Nullable Object read(
      Declaration in, String subject, SourceNode node, FieldType type) {
    SourceString text = SourceString.of(node);
    if (type instanceof FieldType.Choice choice && text != null) {
      return in.checkKnown(text, "choice", choice.choices()) ? text.text() : null;
    }
    try {
      return convert(type, CanonicalForm.normalizeNumbers(node.toJson()));
    } catch (InvalidValue invalid) {
      in.error(node.position(), subject + " " + invalid.getMessage() + ".");
      return null;
    }
  }

  private static Object convert(FieldType type, JsonNode json) {
    if (type instanceof FieldType.RowOf) {
      throw new InvalidValue("cannot hold rows");
    }
    if (type instanceof FieldType.ListOf list) {
      if (!json.isArray() || json.size() > list.maxItems()) {
        throw new InvalidValue("must be a list of at most " + list.maxItems() + " items");
      }
      return json.valueStream().map(item -> convert(list.item(), item)).toList();
    }
    return FieldValues.read(type, json);
  }

  private static void put(
      Constants constants, String name, @Nullable FieldType type, @Nullable Object value) {
    constants.types().put(name, Optional.ofNullable(type));
    if (value != null) {
      constants.values().put(name, value);
    }
  }
}
