package dev.docket.internal.cli.adopt;

import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** The entity that a table becomes. The mappers fill its parts in turn. */
final class MappedEntity {
  /** Docket's own names in a facet, and the words that CEL reserves. */
  private static final List<String> RESERVED =
      List.of(
          ("id version create update delete erase import importRefs true false null in as break const"
                  + " continue else for function if let loop namespace package return var void while")
              .split(" "));

  final String module;
  final String name;
  final TableReader reader;
  final TableProfile profile;
  final Names names = new Names("field", RESERVED);
  final List<MappedField> fields = new ArrayList<>();
  final ObjectNode collections = Json.object();
  final Set<List<String>> unique = new LinkedHashSet<>();
  final Set<List<String>> indexes = new LinkedHashSet<>();
  final Map<String, Invariant> invariants = new LinkedHashMap<>();

  record Invariant(String expression, Table.Check source) {}

  MappedEntity(String module, String name, TableReader reader, TableProfile profile) {
    this.module = module;
    this.name = name;
    this.reader = reader;
    this.profile = profile;
  }

  Table table() {
    return reader.table();
  }

  String fullName() {
    return module + "." + name;
  }

  /** How another entity names this one. */
  String nameFrom(MappedEntity other) {
    return other.module.equals(module) ? name : fullName();
  }

  /** The field that stands for this column alone. */
  Optional<MappedField> field(String column) {
    return fields.stream().filter(field -> field.columns().equals(List.of(column))).findFirst();
  }
}
