package dev.docket.internal.blueprint.link;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.Constants;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The struct types that expressions see: entities, inputs, parameters, configuration and the actor.
 * A member whose declaration is invalid is dynamic, so that expressions which read it report no
 * further errors.
 */
public final class StructTypes {
  static final StructType ACTOR = new StructType("docket:actor");
  static final StructType CONFIG = new StructType("docket:config");

  private final Map<String, Map<String, ValueType>> members = new HashMap<>();
  private final Map<QualifiedField, FieldType> declared = new HashMap<>();
  private final Map<String, List<List<String>>> uniqueKeys = new HashMap<>();

  StructTypes(SymbolTable symbols) {
    members.put(
        ACTOR.name(),
        Map.of(
            "id",
            Scalar.STRING,
            "tenant",
            Scalar.STRING,
            "roles",
            new ValueType.ListType(Scalar.STRING),
            "attrs",
            new ValueType.MapType(Scalar.STRING)));
    members.put(FileValue.TYPE.name(), FileValue.MEMBERS);
    addConstants(CONFIG, symbols.config());
    symbols.entities().values().forEach(this::addEntity);
    for (ActionSymbol action : symbols.actions().values()) {
      StructType input = open(input(action));
      action.inputs().forEach((name, symbol) -> add(input, name, symbol.type()));
    }
  }

  static StructType input(ActionSymbol action) {
    return new StructType("input:" + action.name());
  }

  static StructType params(FacetSymbol facet) {
    return new StructType("params:" + facet.token());
  }

  public static boolean isInstance(ValueType type) {
    return type instanceof StructType struct && !struct.name().contains(":");
  }

  /** A type as a message about an assignment names it. */
  public static String describe(ValueType type) {
    if (type.equals(FileValue.TYPE)) {
      return "a file";
    }
    if (type instanceof StructType struct) {
      return StructTypes.isInstance(struct) ? "an instance of " + struct.name() : "a row";
    }
    if (type instanceof Scalar scalar) {
      String name = scalar.name().toLowerCase(Locale.ROOT);
      return scalar == Scalar.NULL ? name : (scalar == Scalar.INTEGER ? "an " : "a ") + name;
    }
    return type instanceof ListType list ? "a list, each " + describe(list.element()) : "a map";
  }

  Map<String, Map<String, ValueType>> all() {
    return members;
  }

  Map<String, List<List<String>>> uniqueKeys() {
    return uniqueKeys;
  }

  StructType inputWith(ActionSymbol action, List<String> absent) {
    StructType input = open(new StructType(input(action).name() + "+" + String.join("+", absent)));
    action.inputs().forEach((name, symbol) -> add(input, name, symbol.type()));
    absent.forEach(name -> add(input, name, null));
    return input;
  }

  public Map<String, ValueType> membersOf(StructType struct) {
    return members.getOrDefault(struct.name(), Map.of());
  }

  /** The declared type at the end of a dotted path, if the path ends at a declaration. */
  public @Nullable FieldType declaredAt(String path, Map<String, ValueType> variables) {
    List<String> steps = List.of(path.split("\\.", -1));
    ValueType type = variables.get(steps.get(0));
    FieldType found = null;
    for (String step : steps.subList(1, steps.size())) {
      if (!(type instanceof StructType struct)) {
        return null;
      }
      found = declared.get(new QualifiedField(struct.name(), step));
      type = membersOf(struct).get(step);
    }
    return found;
  }

  private void addEntity(EntitySymbol entity) {
    uniqueKeys.put(
        entity.name(), EntityLinker.uniqueKeys(entity).stream().map(UniqueKey::fields).toList());
    StructType struct = open(new StructType(entity.name()));
    membersOf(struct).putAll(Map.of("id", Scalar.STRING, "version", Scalar.INTEGER));
    for (FieldSymbol field : entity.fields().values()) {
      if (field.memberEntity() == null) {
        add(struct, field.name(), field.type());
      } else {
        membersOf(struct)
            .put(field.name(), new ValueType.ListType(new StructType(field.memberEntity())));
      }
    }
    entity.facets().values().forEach(facet -> addConstants(params(facet), facet.params()));
  }

  private void addConstants(StructType struct, Constants constants) {
    open(struct);
    constants.types().forEach((name, type) -> add(struct, name, type.orElse(null)));
  }

  private StructType open(StructType struct) {
    members.put(struct.name(), new LinkedHashMap<>());
    return struct;
  }

  private void add(StructType struct, String name, @Nullable FieldType type) {
    membersOf(struct).put(name, valueType(type, struct.name() + "." + name));
    if (type != null) {
      declared.put(new QualifiedField(struct.name(), name), type);
    }
  }

  /** Declares a row's struct type under the path. */
  ValueType valueType(@Nullable FieldType type, String path) {

    if (type instanceof FieldType.ListOf list) {
      return new ValueType.ListType(valueType(list.item(), path));
    }
    if (type instanceof FieldType.RowOf row) {
      StructType struct = open(new StructType(path));
      row.fields().forEach((name, input) -> add(struct, name, input.type()));
      return struct;
    }
    return type == null ? Scalar.DYNAMIC : type.valueType();
  }
}
