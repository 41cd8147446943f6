package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.FieldType;
import dev.docket.identity.Roles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every name that a program declares, with its type. It is built before any expression is compiled,
 * so declarations may refer to each other in any order. All maps are in the order written.
 *
 * @param entities by full name, without the retired ones
 * @param actions by full name, with the standard ones that nothing declares
 */
record Outline(
    Set<String> roles,
    Constants config,
    Map<String, Declaration> modules,
    Map<String, EntityPart> entities,
    Map<String, ActionPart> actions,
    Set<String> retired) {
  static final String IDENTITY = "identity";

  /** Configuration, or a facet's parameters. An invalid declaration has an empty type. */
  record Constants(Map<String, Optional<FieldType>> types, Map<String, Object> values) {
    static final Constants NONE = new Constants(Map.of(), Map.of());
  }

  record EntityPart(
      Declaration declared,
      String module,
      Map<String, FacetPart> facets,
      Map<String, FieldPart> fields) {
    String name() {
      return declared.token();
    }

    /** What a path may name here, the built-in fields included. */
    List<String> readable() {
      return Stream.concat(Stream.of("id", "version"), fields.keySet().stream()).toList();
    }
  }

  /**
   * A facet.
   *
   * @param body its own declaration, or that of the reusable facet that it uses
   */
  record FacetPart(String name, Declaration body, Constants params) {
    String token() {
      return body.token();
    }
  }

  /**
   * A field or a collection.
   *
   * @param type null for a collection, and where the declaration is invalid
   * @param members for a collection, the entity that it holds
   */
  record FieldPart(
      Declaration declared,
      FacetPart facet,
      int order,
      @Nullable FieldType type,
      @Nullable String members) {
    String name() {
      return declared.name();
    }

    boolean isCollection() {
      return "collection".equals(declared.string("type"));
    }

    boolean isComputed() {
      return Stream.of("derive", "count", "sum").anyMatch(declared::has);
    }

    boolean isStored() {
      return !isCollection() && !isComputed();
    }

    boolean isRequired() {
      return declared.flag("required", false);
    }

    boolean isImmutable() {
      return declared.flag("immutable", false);
    }

    /** Whether it is immutable but gets no value at creation. Its facet may then write it once. */
    boolean isWrittenOnce() {
      return isImmutable() && !startsFilled() && !facet.name().equals(IDENTITY);
    }

    /** Whether it has a value from the start, whatever the caller sends. */
    boolean startsFilled() {
      return declared.value("default") != null || declared.mentions("initial");
    }
  }

  /** An input, declared by the action or taken from a field. Its type is null if invalid. */
  record InputPart(
      Declaration declared,
      int order,
      @Nullable FieldType type,
      boolean required,
      boolean takesDefault) {}

  record ActionPart(
      Declaration declared,
      EntityPart entity,
      FacetPart facet,
      ActionDeclaration.Kind kind,
      Map<String, InputPart> inputs) {
    String name() {
      return declared.token();
    }
  }

  EntityPart entity(String name) {
    return requireNonNull(entities.get(name), name);
  }

  /** The roles that a declaration lists, each of which must be declared or built in. */
  List<String> rolesOf(Declaration declared) {
    Set<String> known = new TreeSet<>(roles);
    known.addAll(Outliner.BUILT_IN_ROLES);
    known.add(Roles.ANYONE);
    return declared.words("roles").stream()
        .filter(role -> declared.knows(role, "role", known))
        .map(Word::text)
        .toList();
  }
}
