package dev.docket.internal.deployment;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Where a declaration stands in a program's source.
 *
 * @param key the key of its parent that it is declared under
 */
record SourcePath(@Nullable SourcePath parent, String key, String name) {
  static final SourcePath ROOT = new SourcePath(null, "", "blueprint");

  /** From {@code module.entity}. */
  static SourcePath ofEntity(String name) {
    return ROOT.descend("modules", "entities", name);
  }

  SourcePath child(String childKey, String childName) {
    return new SourcePath(this, childKey, childName);
  }

  /** Two levels down, by a name of two segments. */
  SourcePath descend(String outerKey, String innerKey, String dotted) {
    String[] names = dotted.split("\\.", 2);
    return child(outerKey, names[0]).child(innerKey, names[1]);
  }

  /** A missing node if the source has no such declaration. */
  JsonNode in(JsonNode source) {
    return parent == null ? source : parent.in(source).path(key).path(name);
  }

  String token() {
    if (parent == null) {
      return name;
    }
    if (parent.equals(ROOT)) {
      return key.equals("modules") ? name : key + "." + name;
    }
    return parent.token() + "." + name;
  }
}
