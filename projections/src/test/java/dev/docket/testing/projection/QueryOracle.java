package dev.docket.testing.projection;

import com.ibm.icu.text.Collator;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Report;
import dev.docket.internal.json.Json;
import dev.docket.query.Aggregate;
import dev.docket.query.Bucket;
import dev.docket.query.Filter;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.Include;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a query should answer, worked out with loops over the depot's own copy of the data. */
final class QueryOracle {
  /** Its order of I, ı, İ and i is not the root one. */
  static final Locale LOCALE = Locale.forLanguageTag("tr");

  private static final Collator COLLATOR = Collator.getInstance(LOCALE);

  static {
    COLLATOR.setStrength(Collator.SECONDARY);
    COLLATOR.freeze();
  }

  private static final ZoneId ZONE = ZoneId.of("Pacific/Apia");

  private final DepotModel depot;
  private final EffectiveBlueprint program;
  private final Actor actor;
  private final Instant now;

  QueryOracle(DepotModel depot, EffectiveBlueprint program, Actor actor, Instant now) {
    this.program = program;
    this.depot = depot;
    this.actor = actor;
    this.now = now;
  }

  /** All pages, each row as JSON text. */
  List<String> rows(QueryRequest request) {
    return answer(request, depot.rows(request.entity()).stream()).stream()
        .map(ObjectNode::toString)
        .toList();
  }

  private List<ObjectNode> answer(QueryRequest request, Stream<Map<String, Object>> candidates) {
    Entity entity = program.entity(request.entity());
    Projection projection = entity.projections().get(request.projection());
    Report report = projection.report();
    Grouping group = report == null ? request.group() : report.group();
    List<Map<String, Object>> rows =
        candidates
            .filter(
                row ->
                    actor.has(Roles.AUDITOR)
                        || Boolean.TRUE.equals(visible(projection.name(), row)))
            .filter(row -> report != null || matches(request.filter(), entity, row))
            .filter(row -> isFound(request.search(), projection, row))
            .toList();
    List<Sort> sort = new ArrayList<>(request.sort());
    if (sort.isEmpty() && request.group() == null) {
      (report == null ? projection.sort() : report.sort())
          .forEach(key -> sort.add(new Sort(key.field(), key.descending())));
    }
    if (group != null) {
      List<String> keys = group.by().stream().map(GroupKey::as).toList();
      keys.forEach(key -> sort.add(Sort.asc(key)));
      return groups(group, entity, rows).stream()
          .filter(one -> matches(group.having(), one::get, null))
          .filter(one -> report == null || matches(request.filter(), one::get, null))
          .sorted(order(sort, keys, Map::get))
          .map(one -> json(request.select().isEmpty() ? one.keySet() : request.select(), one::get))
          .toList();
    }
    List<String> shown = new ArrayList<>(List.of("id", "version"));
    shown.addAll(request.select().isEmpty() ? projection.fields() : request.select());
    return rows.stream()
        .sorted(order(sort, List.of("id"), depot::value))
        .map(
            row -> {
              ObjectNode json = json(shown, field -> depot.value(row, field));
              for (Include include : request.include()) {
                List<ObjectNode> members = members(entity, row, include);
                ObjectNode nested = json.putObject(include.collection());
                nested.putArray("rows").addAll(members.stream().limit(include.limit()).toList());
                nested.put("total", members.size());
              }
              return json;
            })
        .toList();
  }

  private List<ObjectNode> members(Entity entity, Map<String, Object> row, Include include) {
    CollectionField collection = entity.collection(include.collection());
    return answer(
        QueryRequest.of(collection.of(), include.projection())
            .selecting(include.select().toArray(String[]::new))
            .where(include.filter())
            .sortedBy(include.sort().toArray(Sort[]::new))
            .including(include.include().toArray(Include[]::new)),
        depot.members(collection.of(), collection.by(), row));
  }

  private boolean isFound(String search, Projection projection, Map<String, Object> row) {
    List<String> texts =
        projection.search().stream()
            .map(field -> unaccented(Objects.toString(depot.value(row, field), "")))
            .toList();
    return search == null
        || Stream.of(unaccented(search).split(" "))
            .allMatch(word -> texts.stream().anyMatch(text -> text.contains(word)));
  }

  /** Each projection's {@code where}, with null for an expression that fails. */
  private Boolean visible(String projection, Map<String, Object> row) {
    Function<String, Object> self = path -> depot.value(row, path);
    return switch (projection) {
      case "mine" -> test(self.apply("keeper.login"), actor.id(), Object::equals);
      case "own" -> test(self.apply("login"), actor.id(), (login, id) -> !login.equals(id));
      case "totals" ->
          test(self.apply("keeper.login"), actor.id(), (login, id) -> !login.equals(id));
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
                  LocalDate.ofInstant(now, ZONE),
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

  private boolean matches(Filter filter, Entity entity, Map<String, Object> row) {
    return matches(
        filter,
        field -> depot.value(row, field),
        any ->
            !members(
                    entity, row, Include.of(any.collection(), any.projection()).where(any.filter()))
                .isEmpty());
  }

  private static boolean matches(
      Filter filter, Function<String, Object> value, Predicate<Filter.Any> has) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().allMatch(part -> matches(part, value, has));
    }
    if (filter instanceof Filter.Or or) {
      return or.parts().stream().anyMatch(part -> matches(part, value, has));
    }
    if (filter instanceof Filter.Not not) {
      return !matches(not.inner(), value, has);
    }
    if (filter instanceof Filter.Test test) {
      return passes(value.apply(test.field()), test);
    }
    return filter == null || has.test((Filter.Any) filter);
  }

  private static boolean passes(Object own, Filter.Test test) {
    if (test.operator() == Operator.IS_NULL) {
      return (own == null) == Json.tree(test.value()).booleanValue();
    }
    if (own == null) {
      return test.operator() == Operator.NE;
    }
    Function<JsonNode, Object> read = json -> like(own, json);
    return switch (test.operator()) {
      case EQ -> exact(own, read.apply(Json.tree(test.value()))) == 0;
      case NE -> exact(own, read.apply(Json.tree(test.value()))) != 0;
      case LT -> collated(own, read.apply(Json.tree(test.value()))) < 0;
      case LTE -> collated(own, read.apply(Json.tree(test.value()))) <= 0;
      case GT -> collated(own, read.apply(Json.tree(test.value()))) > 0;
      case GTE -> collated(own, read.apply(Json.tree(test.value()))) >= 0;
      case IN ->
          Json.tree(test.value())
              .valueStream()
              .anyMatch(option -> exact(own, read.apply(option)) == 0);
      case CONTAINS ->
          CaseFolding.fold((String) own)
              .contains(CaseFolding.fold(Json.tree(test.value()).stringValue()));
      case STARTS_WITH ->
          CaseFolding.fold((String) own)
              .startsWith(CaseFolding.fold(Json.tree(test.value()).stringValue()));
      case IS_NULL -> throw new AssertionError("It is answered above");
    };
  }

  /** Reads a value as another's type. */
  private static Object like(Object own, JsonNode json) {
    return own instanceof Label
        ? new Label(json.stringValue())
        : SampleValues.composed(Json.MAPPER.treeToValue(json, own.getClass()));
  }

  /** A bucket's label. Only that of the year 10000 has a sign. */
  private record Label(String text) implements Comparable<Label> {
    @Override
    public int compareTo(Label other) {
      return text.replace('+', ':').compareTo(other.text.replace('+', ':'));
    }
  }

  static String label(Bucket bucket, Object time, ZoneId zone) {
    LocalDate day =
        time instanceof Instant instant ? LocalDate.ofInstant(instant, zone) : (LocalDate) time;
    LocalDate thursday = day.plusDays(4 - day.getDayOfWeek().getValue());
    int number = (bucket == Bucket.WEEK ? thursday : day).getYear();
    String year = (number > 9999 ? "+" : "") + "%04d".formatted(number);
    return switch (bucket) {
      case DAY -> day.toString();
      case WEEK -> year + "-W%02d".formatted((thursday.getDayOfYear() + 6) / 7);
      case MONTH -> year + "-%02d".formatted(day.getMonthValue());
      case QUARTER -> year + "-Q" + (day.getMonthValue() + 2) / 3;
      case YEAR -> year;
    };
  }

  private List<Map<String, Object>> groups(
      Grouping group, Entity entity, List<Map<String, Object>> rows) {
    Map<Map<String, Object>, List<Map<String, Object>>> members =
        group.by().isEmpty()
            ? Map.of(Map.of(), rows)
            : rows.stream().collect(Collectors.groupingBy(row -> keys(group, row)));
    List<Map<String, Object>> groups = new ArrayList<>();
    members.forEach(
        (key, own) -> {
          Map<String, Object> row = new LinkedHashMap<>(key);
          for (Aggregate aggregate : group.aggregates()) {
            var read = own.stream().filter(one -> matches(aggregate.filter(), entity, one));
            row.put(aggregate.as(), figure(aggregate, read));
          }
          groups.add(row);
        });
    return groups;
  }

  private Map<String, Object> keys(Grouping group, Map<String, Object> row) {
    Map<String, Object> keys = new LinkedHashMap<>();
    for (GroupKey key : group.by()) {
      Object value = depot.value(row, key.field());
      if (value != null && key.bucket() != null) {
        keys.put(key.as(), new Label(label(key.bucket(), value, ZONE)));
      } else if (value != null && key.bounds() != null) {
        keys.put(
            key.as(),
            Json.tree(key.bounds())
                .valueStream()
                .filter(bound -> exact(value, like(value, bound)) >= 0)
                .count());
      } else {
        keys.put(key.as(), value);
      }
    }
    return keys;
  }

  private Object figure(Aggregate aggregate, Stream<Map<String, Object>> rows) {
    String field = aggregate.field() == null ? "id" : aggregate.field();
    List<Object> values =
        rows.map(row -> depot.value(row, field)).filter(Objects::nonNull).toList();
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
      case COUNT_DISTINCT -> values.stream().distinct().count();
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

  private static Comparator<Map<String, Object>> order(
      List<Sort> sort,
      List<String> tieBreakers,
      BiFunction<Map<String, Object>, String, Object> value) {
    Comparator<Map<String, Object>> order = (left, right) -> 0;
    for (Sort key : sort) {
      Comparator<Object> values = QueryOracle::collated;
      order =
          order.thenComparing(
              row -> value.apply(row, key.field()),
              Comparator.nullsLast(key.descending() ? values.reversed() : values));
    }
    for (String field : tieBreakers) {
      order =
          order.thenComparing(
              row -> value.apply(row, field), Comparator.nullsLast(QueryOracle::exact));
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

  private static ObjectNode json(Collection<String> names, Function<String, Object> values) {
    ObjectNode json = Json.object();
    for (String name : names) {
      Object value = values.apply(name) instanceof Label label ? label.text() : values.apply(name);
      json.set(name, value instanceof BigInteger ? Json.tree(value) : FieldValues.write(value));
    }
    return json;
  }
}
