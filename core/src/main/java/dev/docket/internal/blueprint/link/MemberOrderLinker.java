package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links the {@code where} and {@code sort} of collections, and the orders behind {@code min} and
 * {@code max}. Each {@code where} becomes a hidden computed field of the members, so it is kept,
 * rebuilt and read in the past as any other is.
 */
final class MemberOrderLinker {

  private record Condition(FieldSymbol owner, String entity, Computation.Membership membership) {}

  private final LinkContext context;
  private final Locale locale;

  /** By the name of the hidden field. */
  private final Map<String, Condition> conditions = new TreeMap<>();

  /** By token. */
  private final Map<String, MemberOrder> orders = new TreeMap<>();

  MemberOrderLinker(LinkContext context, Locale locale) {
    this.context = context;
    this.locale = locale;
    for (EntitySymbol entity : context.symbols().entities().values()) {
      entity.fields().values().forEach(this::addCollection);
    }
  }

  /** Compiles the {@code where} of a collection or of a field that ranges over one. */
  @Nullable Expression where(FieldSymbol field, String members) {
    String place =
        field.isCollection()
            ? "A collection's 'where'"
            : field.extreme() == null
                ? "The 'where' of a count or sum"
                : "The 'where' of a min or max";
    return context
        .expressions()
        .condition(
            field.declared(),
            "where",
            ExpressionScope.stateOnly(place, "item", members, field.facet()));
  }

  @Nullable MemberOrder of(FieldSymbol collection) {
    return orders.get(collection.declared().token());
  }

  /** The name of the members' hidden field for a collection's {@code where}, if it has one. */
  @Nullable String condition(FieldSymbol collection) {
    return conditions.containsKey(hiddenName(collection)) ? hiddenName(collection) : null;
  }

  /** The members' fields that a collection's {@code where} reads. */
  List<String> tested(FieldSymbol collection) {
    return Stream.ofNullable(conditions.get(hiddenName(collection)))
        .flatMap(condition -> condition.membership().reads())
        .distinct()
        .toList();
  }

  /** The order whose first member has the least or the greatest value. */
  MemberOrder addExtreme(
      FieldSymbol field, FieldSymbol collection, String value, @Nullable Expression where) {
    addCondition(field, requireNonNull(collection.memberEntity()), where);
    return add(
        field, collection, List.of(new Projection.Order(value, "max".equals(field.extreme()))));
  }

  List<MemberOrder> withMembers(String entity) {
    return orders.values().stream().filter(order -> order.entity().equals(entity)).toList();
  }

  /** Adds the hidden fields that an entity has as a member, after all that they can read. */
  void addConditions(String entity, Map<String, Field> fields) {
    conditions.forEach(
        (name, condition) -> {
          if (condition.entity().equals(entity)) {
            FieldLinker.addHidden(
                condition.owner(),
                SymbolTable.IDENTITY,
                name,
                FieldType.Plain.BOOLEAN,
                condition.membership(),
                fields);
          }
        });
  }

  private void addCollection(FieldSymbol collection) {
    Declaration declared = collection.declared();
    String members = collection.memberEntity();
    if (members != null && (declared.has("where") || declared.has("sort"))) {
      addCondition(collection, members, where(collection, members));
      add(
          collection,
          collection,
          declared.strings("sort").stream()
              .map(key -> Projection.Order.parse(key.text()))
              .toList());
    }
  }

  private void addCondition(FieldSymbol owner, String members, @Nullable Expression where) {
    if (where != null) {
      var membership =
          new Computation.Membership(
              where, Collections.unmodifiableMap(owner.facet().params().values()));
      conditions.put(hiddenName(owner), new Condition(owner, members, membership));
    }
  }

  private MemberOrder add(FieldSymbol owner, FieldSymbol collection, List<Projection.Order> sort) {
    var order =
        new MemberOrder(
            owner.declared().token(),
            requireNonNull(collection.memberEntity()),
            requireNonNullElse(collection.declared().string("by"), ""),
            Stream.of(collection, owner)
                .flatMap(each -> Stream.ofNullable(condition(each)))
                .distinct()
                .toList(),
            sort,
            locale,
            owner.isCollection());
    orders.put(order.token(), order);
    return order;
  }

  /** No declared name has a colon, and a dot would start a path. */
  private static String hiddenName(FieldSymbol owner) {
    return ":" + owner.declared().token().replace('.', '/');
  }
}
