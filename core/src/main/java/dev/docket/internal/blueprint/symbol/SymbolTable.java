package dev.docket.internal.blueprint.symbol;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.PersonalMarks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Every name that a program declares, with its type. It is built before any expression is compiled,
 * so declarations may refer to each other in any order. All maps are in the order written.
 *
 * @param entities by full name, without the retired ones
 * @param actions by full name, with the standard ones that nothing declares
 */
public record SymbolTable(
    Set<String> roles,
    Constants config,
    Map<String, Declaration> modules,
    Map<String, EntitySymbol> entities,
    Map<String, ActionSymbol> actions,
    Set<String> retired,
    PersonalMarks.Declared personal) {
  public static final String IDENTITY = "identity";
  public static final List<String> BUILT_IN_FIELDS = List.of("id", "version");
  public static final List<String> BUILT_IN_ROLES =
      List.of(Roles.ADMIN, Roles.OPERATOR, Roles.AUDITOR, Roles.SYSTEM);

  /** Configuration, or a facet's parameters. An invalid declaration has an empty type. */
  public record Constants(Map<String, Optional<FieldType>> types, Map<String, Object> values) {
    static final Constants NONE = new Constants(Map.of(), Map.of());
  }

  public record EntitySymbol(
      Declaration declared,
      String module,
      Map<String, FacetSymbol> facets,
      Map<String, FieldSymbol> fields) {
    public String name() {
      return declared.token();
    }

    /** What a path may name here, the built-in fields included. */
    public List<String> readableFields() {
      return Stream.concat(BUILT_IN_FIELDS.stream(), fields.keySet().stream()).toList();
    }
  }

  /**
   * A facet.
   *
   * @param body its own declaration, or that of the reusable facet that it uses
   */
  public record FacetSymbol(String name, Declaration body, Constants params) {
    public String token() {
      return body.token();
    }
  }

  /**
   * A field or a collection.
   *
   * @param type null for a collection, and where the declaration is invalid
   * @param memberEntity for a collection, the entity that it holds
   */
  public record FieldSymbol(
      Declaration declared,
      FacetSymbol facet,
      int order,
      @Nullable FieldType type,
      @Nullable String memberEntity) {
    public String name() {
      return declared.name();
    }

    public boolean isCollection() {
      return "collection".equals(declared.string("type"));
    }

    public boolean isComputed() {
      return Stream.of("derive", "count", "sum").anyMatch(declared::has) || extreme() != null;
    }

    /** The key {@code min} or {@code max}, if it names the members' field and not a bound. */
    public @Nullable String extreme() {
      return FieldTypeReader.isExtreme(declared, "min")
          ? "min"
          : FieldTypeReader.isExtreme(declared, "max") ? "max" : null;
    }

    public boolean isStored() {
      return !isCollection() && !isComputed();
    }

    public boolean isLifecycle() {
      return name().equals(facet.body().string("lifecycle"));
    }

    public boolean isRequired() {
      return declared.flag("required", false);
    }

    public boolean isUnique() {
      JsonNode unique = declared.value("unique");
      return type != null && unique != null && (!unique.isBoolean() || unique.booleanValue());
    }

    public boolean isImmutable() {
      return declared.flag("immutable", false);
    }

    /** Whether it is immutable but gets no value at creation. Its facet may then write it once. */
    public boolean isWrittenOnce() {
      return isImmutable() && !hasInitialValue() && !facet.name().equals(IDENTITY);
    }

    /** Whether it has a value from the start, whatever the caller sends. */
    public boolean hasInitialValue() {
      return declared.value("default") != null || declared.mentions("initial");
    }
  }

  /** An input, declared by the action or taken from a field. Its type is null if invalid. */
  public record InputSymbol(
      Declaration declared,
      int order,
      @Nullable FieldType type,
      boolean required,
      boolean takesDefault) {}

  public record ActionSymbol(
      Declaration declared,
      EntitySymbol entity,
      FacetSymbol facet,
      ActionDeclaration.Kind kind,
      Map<String, InputSymbol> inputs) {
    public String name() {
      return declared.token();
    }

    public boolean imports() {
      return ActionDeclaration.imports(kind, name());
    }

    /**
     * The field that {@code from} and {@code to} name states of, or null if it has neither. If its
     * facet has no lifecycle, that is the entity's only one, or the only one with those states.
     */
    public @Nullable FieldSymbol lifecycle() {
      if (!declared.has("from") && !declared.has("to")) {
        return null;
      }
      if (facet.body().mentions("lifecycle")) {
        return lifecycleOf(facet);
      }
      List<String> from = declared.strings("from").stream().map(SourceString::text).toList();
      List<FieldSymbol> all =
          entity.facets().values().stream()
              .flatMap(each -> Stream.ofNullable(lifecycleOf(each)))
              .toList();
      List<FieldSymbol> fitting =
          all.stream()
              .filter(
                  field ->
                      all.size() == 1
                          || (field.type() instanceof FieldType.Choice states
                              && states.choices().containsAll(from)))
              .toList();
      return fitting.size() == 1 ? fitting.get(0) : null;
    }

    private @Nullable FieldSymbol lifecycleOf(FacetSymbol owner) {
      return entity.fields().get(owner.body().string("lifecycle"));
    }
  }

  public EntitySymbol entity(String name) {
    return requireNonNull(entities.get(name), name);
  }

  /** The roles that a declaration lists, each of which must be declared or built in. */
  public List<String> rolesOf(Declaration declared) {
    Set<String> known = new TreeSet<>(roles);
    known.addAll(BUILT_IN_ROLES);
    known.add(Roles.ANYONE);
    return declared.strings("roles").stream()
        .filter(role -> declared.checkKnown(role, "role", known))
        .map(SourceString::text)
        .toList();
  }
}
