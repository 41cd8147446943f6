package dev.docket.link;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Values;
import dev.docket.link.Outline.Constants;
import dev.docket.source.Node;
import java.util.Collection;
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
final class ConstantValues {
  private ConstantValues() {}

  static Constants config(Declaration program) {
    var config = new Constants(new LinkedHashMap<>(), new TreeMap<>());
    for (Declaration entry : program.children("config")) {
      FieldType type = Types.CONSTANT.read(entry);
      Node value = entry.node("value");
      put(
          config,
          entry.name(),
          type,
          type == null || value == null ? null : read(entry, "'value'", value, type));
    }
    return config;
  }

  /** The parameters of a reusable facet, as one facet that uses it gives them. */
  static Constants params(Declaration reusable, Declaration user) {
    var params = new Constants(new LinkedHashMap<>(), new TreeMap<>());
    List<Declaration> declared = reusable.children("params");
    Map<String, Node.Entry> given =
        byName(
            user,
            user.entries("with"),
            "parameter",
            declared.stream().map(Declaration::name).toList());
    for (Declaration param : declared) {
      FieldType type = Types.CONSTANT.read(param);
      Object value = type == null ? null : read(param, "default", type);
      Node.Entry entry = given.get(param.name());
      if (entry != null && type != null) {
        value = read(user, "The " + param, entry.value(), type);
      } else if (entry == null && param.value("default") == null && param.flag("required", true)) {
        user.faultInValue("use", "The " + reusable + " needs '" + param.name() + "' under 'with'.");
      }
      put(params, param.name(), type, value);
    }
    return params;
  }

  /**
   * Indexes entries by name. An unknown name is reported, and then read as the nearest known one.
   */
  static Map<String, Node.Entry> byName(
      Declaration in, Collection<Node.Entry> entries, String what, Collection<String> names) {
    Map<String, Node.Entry> known = new TreeMap<>();
    for (Node.Entry entry : entries) {
      if (names.contains(entry.key())) {
        known.put(entry.key(), entry);
      } else {
        String meant = in.unknown(Word.keyOf(entry), what, names);
        if (meant != null) {
          known.putIfAbsent(meant, entry);
        }
      }
    }
    return known;
  }

  /** The value under a key, or null if it is absent or invalid. */
  static @Nullable Object read(Declaration in, String key, FieldType type) {
    Node node = in.node(key);
    return node == null || Declaration.isNull(node) ? null : read(in, "'" + key + "'", node, type);
  }

  private static @Nullable Object read(Declaration in, String subject, Node node, FieldType type) {
    Word word = Word.of(node);
    if (type instanceof FieldType.Choice choice && word != null) {
      return in.knows(word, "choice", choice.choices()) ? word.text() : null;
    }
    try {
      return convert(type, Canonical.normal(node.toJson()));
    } catch (Values.Invalid invalid) {
      in.fault(node.position(), subject + " " + invalid.getMessage() + ".");
      return null;
    }
  }

  private static Object convert(FieldType type, JsonNode json) {
    if (type instanceof FieldType.RowOf) {
      throw new Values.Invalid("cannot hold rows");
    }
    if (type instanceof FieldType.ListOf list) {
      if (!json.isArray() || json.size() > list.maxItems()) {
        throw new Values.Invalid("must be a list of at most " + list.maxItems() + " items");
      }
      return json.valueStream().map(item -> convert(list.item(), item)).toList();
    }
    return Values.read(type, json);
  }

  private static void put(
      Constants constants, String name, @Nullable FieldType type, @Nullable Object value) {
    constants.types().put(name, Optional.ofNullable(type));
    if (value != null) {
      constants.values().put(name, value);
    }
  }
}
