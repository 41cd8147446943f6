package dev.docket.internal.cli.adopt;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.cli.adopt.Sql.Call;
import dev.docket.internal.cli.adopt.Sql.Literal;
import dev.docket.internal.cli.adopt.Sql.Name;
import dev.docket.internal.cli.adopt.Table.Check;
import dev.docket.internal.cli.adopt.Table.Index;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Carries a table's unique keys, indexes and checks over to its entity's fields. */
record ConstraintMapper(MappedEntity entity, Omissions omissions) {
  /** A longer bound may not be an integer that a field can hold. */
  private static final int MAX_BOUND_DIGITS = 15;

  private static final Pattern FOLDED =
      Pattern.compile("(?:lower|upper)\\(\\(?\"?([^\"()]+?)\"?\\)?(?:::text)?\\)");

  void map() {
    for (Index index : entity.table().indexes()) {
      if (index.partial() || !(index.unique() ? addUnique(index.keys()) : addIndex(index.keys()))) {
        omissions.add(
            entity.table(),
            index.name(),
            "the %s is left out.".formatted(index.unique() ? "unique key" : "index"));
      } else if (index.nullsCollide()) {
        omissions.add(entity.table(), index.name(), "lets absent values repeat.");
      }
    }
    entity.table().checks().forEach(this::addCheck);
  }

  private boolean addUnique(List<String> keys) {
    Matcher folded = FOLDED.matcher(keys.get(0));
    boolean isFolded = keys.size() == 1 && folded.matches();
    List<MappedField> fields = fieldsOf(isFolded ? List.of(folded.group(1)) : keys).orElse(null);
    if (fields == null) {
      // The id is unique by itself.
      return entity.table().key().size() == 1 && keys.containsAll(entity.table().key());
    }
    ObjectNode first = fields.get(0).declaration();
    var column = fields.get(0).column();
    if (fields.size() > 1) {
      entity.unique.add(fields.stream().map(MappedField::name).toList());
    } else if (column != null && (isFolded || column.type() == SqlType.CASELESS_TEXT)) {
      first.put("unique", "caseInsensitive");
    } else if (!first.has("unique")) {
      first.put("unique", true);
    }
    return true;
  }

  /** Every ref has an index already. */
  private boolean addIndex(List<String> keys) {
    List<MappedField> fields = fieldsOf(keys).orElse(null);
    if (fields != null && fields.size() == 1 && fields.get(0).join() != null) {
      return true;
    }
    if (fields == null
        || fields.size() > Entity.MAX_INDEX_KEYS
        || entity.indexes.size() == Entity.MAX_INDEXES) {
      return false;
    }
    entity.indexes.add(fields.stream().map(MappedField::name).toList());
    return true;
  }

  /** The fields that stand for exactly these columns, in their order. */
  private Optional<List<MappedField>> fieldsOf(List<String> columns) {
    List<MappedField> fields = new ArrayList<>();
    Set<String> covered = new HashSet<>();
    for (String column : columns) {
      if (!covered.contains(column)) {
        entity.fields.stream()
            .filter(one -> one.columns().contains(column) && columns.containsAll(one.columns()))
            .max(Comparator.comparingInt(one -> one.columns().size()))
            .ifPresent(
                field -> {
                  fields.add(field);
                  covered.addAll(field.columns());
                });
      }
    }
    return covered.containsAll(columns) ? Optional.of(fields) : Optional.empty();
  }

  private void addCheck(Check check) {
    if (!check.validated()) {
      omit(entity.table(), check, omissions);
      return;
    }
    Function<Name, MappedField> fields =
        name ->
            entity
                .field(check.column() == null ? name.text() : check.column())
                .filter(field -> check.column() == null || name.text().equalsIgnoreCase("value"))
                .orElseThrow(Sql.Unsupported::new);
    try {
      Optional<Sql> rest =
          conjuncts(SqlParser.parse(check.sql()))
              .filter(part -> !addToField(part, fields))
              .reduce((left, right) -> new Call("and", left, right));
      if (rest.isPresent()) {
        String expression = new CheckTranslator(fields).translate(rest.get());
        entity.invariants.put(
            entity.names.claim(check.name()), new MappedEntity.Invariant(expression, check));
      }
    } catch (Sql.Unsupported unsupported) {
      omit(entity.table(), check, omissions);
    }
  }

  static void omit(Table table, Check check, Omissions omissions) {
    String member = check.column() == null ? check.name() : check.column();
    omissions.add(
        table, member, "the check %s is left out.".formatted(check.sql().replaceAll("\\s+", " ")));
  }

  private static Stream<Sql> conjuncts(Sql sql) {
    return sql instanceof Call and && and.operator().equals("and")
        ? and.operands().stream().flatMap(ConstraintMapper::conjuncts)
        : Stream.of(sql);
  }

  /** Makes a bound or a list of texts part of its field's type, if the condition is one. */
  private static boolean addToField(Sql condition, Function<Name, MappedField> fields) {
    if (!(condition instanceof Call call) || call.operands().size() != 2) {
      return false;
    }
    Sql subject = call.operands().get(0);
    if (subject instanceof Call cast && cast.operator().equals("as text")) {
      subject = cast.operands().get(0);
    }
    if (!(subject instanceof Name name)) {
      return false;
    }
    MappedField field = fields.apply(name);
    Sql other = call.operands().get(1);
    if (call.operator().equals("in") && other instanceof Call array) {
      return addChoices(field, array.operands());
    }
    return other instanceof Literal literal
        && literal.value() instanceof BigDecimal bound
        && addBound(field, call.operator(), bound);
  }

  private static boolean addChoices(MappedField field, List<Sql> members) {
    List<String> choices =
        members.stream()
            .map(
                one ->
                    one instanceof Literal literal && literal.value() instanceof String text
                        ? text
                        : "")
            .distinct()
            .toList();
    if (!field.type().equals("string")
        || CheckTranslator.kind(field) != CheckTranslator.Kind.TEXT
        || field.declaration().path("unique").isString()
        || choices.stream().anyMatch(choice -> choice.endsWith(" "))
        || !ColumnProfile.areChoices(choices)) {
      return false;
    }
    field.declaration().put("type", "enum").set("choices", Json.tree(choices)).remove("maxLength");
    return true;
  }

  private static boolean addBound(MappedField field, String operator, BigDecimal bound) {
    ObjectNode declared = field.declaration();
    String key = operator.startsWith(">") ? "min" : "max";
    int scale = declared.path("scale").asInt(0);
    if (!operator.matches("[<>]=?")
        || !field.type().matches("integer|decimal")
        || declared.has(key)
        || bound.stripTrailingZeros().scale() > scale
        || bound.precision() - bound.scale() > MAX_BOUND_DIGITS) {
      return false;
    }
    BigDecimal step = BigDecimal.valueOf(operator.endsWith("=") ? 0 : 1, scale);
    BigDecimal limit = key.equals("min") ? bound.add(step) : bound.subtract(step);
    declared.put(key, limit.stripTrailingZeros());
    return true;
  }
}
