package dev.docket.testing.projection;

import com.ibm.icu.text.Collator;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.json.Json;
import dev.docket.query.Aggregate;
import dev.docket.query.Filter;
import dev.docket.query.Grouping;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a query should answer, worked out with loops over the depot's own copy of the data. */
final class QueryOracle {
  private static final Collator COLLATOR = Collator.getInstance(Locale.ROOT);

  static {
    COLLATOR.setStrength(Collator.SECONDARY);
    COLLATOR.freeze();
  }

  private final DepotModel depot;
  private final Actor actor;
  private final Instant now;

  QueryOracle(DepotModel depot, Actor actor, Instant now) {
    this.depot = depot;
    this.actor = actor;
    this.now = now;
  }

  /** All pages, each row as JSON text. */
  List<String> rows(QueryRequest request, Projection projection) {
    List<String> fields =
        Stream.concat(Stream.of("id", "version"), projection.fields().stream()).toList();
    List<Map<String, Object>> rows =
        depot.rows(request.entity()).stream()
            .filter(
                row ->
                    actor.has(Roles.AUDITOR)
                        || Boolean.TRUE.equals(visible(projection.name(), row)))
            .filter(row -> request.filter() == null || matches(request.filter(), row))
            .filter(
                row ->
                    request.search() == null
                        || Stream.of(unaccented(request.search()).split(" "))
                            .allMatch(
                                word ->
                                    word.isEmpty()
                                        || projection.search().stream()
                                            .map(field -> depot.value(row, field))
                                            .anyMatch(
                                                value ->
                                                    value != null
                                                        && unaccented(value.toString())
                                                            .contains(word))))
            .map(row -> columns(fields, field -> depot.value(row, field)))
            .toList();
    Grouping group = request.group();
    List<Sort> sort = new ArrayList<>(request.sort());
    if (group != null) {
      group.by().forEach(field -> sort.add(Sort.asc(field)));
    } else if (sort.isEmpty()) {
      projection.sort().forEach(key -> sort.add(new Sort(key.field(), key.descending())));
    }
    List<String> selected =
        Stream.concat(
                group == null ? Stream.of("id", "version") : Stream.empty(),
                request.select().stream())
            .toList();
    return (group == null ? rows : groups(group, rows))
        .stream()
            .sorted(order(sort, group == null ? List.of("id") : group.by()))
            .map(row -> request.select().isEmpty() ? row : columns(selected, row::get))
            .map(QueryOracle::text)
            .toList();
  }

  /** Each projection's {@code where}, with null for an expression that fails. */
  private Boolean visible(String projection, Map<String, Object> row) {
    Function<String, Object> self = path -> depot.value(row, path);
    return switch (projection) {
      case "mine" -> test(self.apply("keeper.login"), actor.id(), Object::equals);
      case "regional" ->
          actor.id().equals(self.apply("keeper.region")) && self.apply("title") != null;
      case "others" ->
          any(
              test(
                  self.apply("keeper.login"),
                  List.of(actor.id(), "ß"),
                  (login, own) -> !((List<?>) own).contains(login)),
              test(
                  self.apply("price"),
                  new BigDecimal("1.005"),
                  (price, ceiling) -> exact(price, ceiling) < 0));
      case "overdue" ->
          any(
              test(
                  self.apply("due"),
                  LocalDate.ofInstant(now, ZoneOffset.ofHours(14)),
                  (due, today) -> exact(due, today) < 0 && self.apply("keeper.region") == null),
              test(self.apply("seen"), now, (seen, instant) -> exact(seen, instant) > 0));
      case "tagged" ->
          any(
              test(
                  self.apply("title"),
                  SampleValues.composed(actor.attrs().get("tag")),
                  (title, tag) -> ((String) title).startsWith((String) tag)),
              test(
                  self.apply("code"),
                  actor.id(),
                  (code, id) -> ((String) code).endsWith((String) id)),
              test(
                  self.apply("active"),
                  true,
                  (active, yes) ->
                      any(
                          active.equals(yes)
                              ? test(
                                  self.apply("title"),
                                  self.apply("code"),
                                  (title, code) -> exact(title, code) > 0)
                              : test(
                                  self.apply("keeper.name"),
                                  self.apply("title"),
                                  (name, title) -> ((String) name).contains((String) title)))));
      default -> true;
    };
  }

  private static Boolean test(Object left, Object right, BiPredicate<Object, Object> test) {
    return left == null || right == null ? null : (Boolean) test.test(left, right);
  }

  private static boolean any(Boolean... parts) {
    return Arrays.asList(parts).contains(true);
  }

  private boolean matches(Filter filter, Map<String, Object> row) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().allMatch(part -> matches(part, row));
    }
    if (filter instanceof Filter.Or or) {
      return or.parts().stream().anyMatch(part -> matches(part, row));
    }
    if (filter instanceof Filter.Not not) {
      return !matches(not.inner(), row);
    }
    var test = (Filter.Test) filter;
    Object own = depot.value(row, test.field());
    if (test.operator() == Operator.IS_NULL) {
      return (own == null) == test.value().booleanValue();
    }
    if (own == null) {
      return test.operator() == Operator.NE;
    }
    Function<JsonNode, Object> read =
        json -> SampleValues.composed(Json.MAPPER.treeToValue(json, own.getClass()));
    return switch (test.operator()) {
      case EQ -> exact(own, read.apply(test.value())) == 0;
      case NE -> exact(own, read.apply(test.value())) != 0;
      case LT -> collated(own, read.apply(test.value())) < 0;
      case LTE -> collated(own, read.apply(test.value())) <= 0;
      case GT -> collated(own, read.apply(test.value())) > 0;
      case GTE -> collated(own, read.apply(test.value())) >= 0;
      case IN -> test.value().valueStream().anyMatch(option -> exact(own, read.apply(option)) == 0);
      case CONTAINS ->
          CaseFolding.fold((String) own).contains(CaseFolding.fold(test.value().stringValue()));
      case STARTS_WITH ->
          CaseFolding.fold((String) own).startsWith(CaseFolding.fold(test.value().stringValue()));
      case IS_NULL -> throw new AssertionError("It is answered above");
    };
  }

  private static List<Map<String, Object>> groups(Grouping group, List<Map<String, Object>> rows) {
    Map<Map<String, Object>, List<Map<String, Object>>> members =
        group.by().isEmpty()
            ? Map.of(Map.of(), rows)
            : rows.stream().collect(Collectors.groupingBy(row -> columns(group.by(), row::get)));
    List<Map<String, Object>> groups = new ArrayList<>();
    members.forEach(
        (key, own) -> {
          Map<String, Object> row = new LinkedHashMap<>(key);
          group.aggregates().forEach(aggregate -> row.put(aggregate.as(), figure(aggregate, own)));
          groups.add(row);
        });
    return groups;
  }

  private static Object figure(Aggregate aggregate, List<Map<String, Object>> rows) {
    String field = aggregate.field() == null ? "id" : aggregate.field();
    List<Object> values =
        rows.stream().map(row -> row.get(field)).filter(Objects::nonNull).toList();
    Comparator<Object> order =
        ((Comparator<Object>) QueryOracle::collated)
            .thenComparing(
                value -> value instanceof String text ? CaseFolding.fold(text) : value,
                QueryOracle::exact)
            .thenComparing(QueryOracle::exact);
    int scale = field.equals("mass") ? 18 : field.matches("price|.*worth") ? 2 : 0;
    Supplier<BigDecimal> sum =
        () ->
            values.stream()
                .map(value -> new BigDecimal(value.toString()))
                .reduce(BigDecimal.ZERO.setScale(scale), BigDecimal::add);
    return switch (aggregate.kind()) {
      case COUNT -> (long) values.size();
      case MIN -> values.stream().min(order).orElse(null);
      case MAX -> values.stream().max(order).orElse(null);
      case SUM -> scale == 0 ? sum.get().toBigIntegerExact() : sum.get();
      case AVG -> {
        if (values.isEmpty()) {
          yield null;
        }
        BigDecimal mean =
            sum.get().divide(BigDecimal.valueOf(values.size()), scale + 6, RoundingMode.HALF_EVEN);
        yield mean.setScale(Math.max(scale, mean.stripTrailingZeros().scale()));
      }
    };
  }

  private static Comparator<Map<String, Object>> order(List<Sort> sort, List<String> tieBreakers) {
    Comparator<Map<String, Object>> order = (left, right) -> 0;
    for (Sort key : sort) {
      Comparator<Object> values = QueryOracle::collated;
      order =
          order.thenComparing(
              row -> row.get(key.field()),
              Comparator.nullsLast(key.descending() ? values.reversed() : values));
    }
    for (String field : tieBreakers) {
      order = order.thenComparing(row -> row.get(field), Comparator.nullsLast(QueryOracle::exact));
    }
    return order;
  }

  private static int collated(Object left, Object right) {
    return left instanceof String text
        ? COLLATOR.compare(text, (String) right)
        : exact(left, right);
  }

  private static String unaccented(String text) {
    return Normalizer.normalize(CaseFolding.fold(text), Normalizer.Form.NFD)
        .replaceAll("\\p{Mn}", "");
  }

  @SuppressWarnings("unchecked")
  private static int exact(Object left, Object right) {
    return left instanceof String text
        ? Arrays.compare(text.codePoints().toArray(), ((String) right).codePoints().toArray())
        : ((Comparable<Object>) left).compareTo(right);
  }

  private static Map<String, Object> columns(List<String> names, Function<String, Object> value) {
    Map<String, Object> row = new LinkedHashMap<>();
    names.forEach(name -> row.put(name, value.apply(name)));
    return row;
  }

  private static String text(Map<String, Object> row) {
    ObjectNode json = Json.object();
    row.forEach(
        (name, value) ->
            json.set(
                name, value instanceof BigInteger ? Json.tree(value) : FieldValues.write(value)));
    return json.toString();
  }
}
