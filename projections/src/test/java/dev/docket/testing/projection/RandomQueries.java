package dev.docket.testing.projection;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.query.Aggregate;
import dev.docket.query.Bucket;
import dev.docket.query.Filter;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.Include;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Valid queries over the depot's projections, using the whole AST. */
final class RandomQueries {
  private final Random random;
  private final EffectiveBlueprint program;

  RandomQueries(Random random, EffectiveBlueprint program) {
    this.random = random;
    this.program = program;
  }

  Actor actor(String tenant) {
    return new Actor(
        pick(SampleValues.NAMES),
        tenant,
        List.of(chance(10) ? Roles.AUDITOR : "clerk"),
        chance(3) ? Map.of() : Map.of("tag", pick(List.of("a", "", "Prefix", "😀", "%"))));
  }

  QueryRequest next() {
    Entity entity =
        program.entity(
            pick(
                List.of(
                    DepotModel.ITEM,
                    DepotModel.ITEM,
                    DepotModel.ITEM,
                    DepotModel.KEEPER,
                    DepotModel.KEEPER,
                    DepotModel.REGION)));
    Map<String, Projection> projections = new TreeMap<>(entity.projections());
    Projection projection =
        projections.get(chance(3) ? "all" : pick(List.copyOf(projections.keySet())));
    QueryRequest request =
        QueryRequest.of(entity.name(), projection.name()).limit(pick(List.of(3, 7, 7, 20, 100)));
    if (chance(8)) {
      request = request.countingUpTo(random.nextInt(10));
    }
    if (projection.name().equals("all") && !entity.indexes().isEmpty() && chance(3)) {
      return byIndex(request.searching(chance(4) ? search() : null), pick(entity.indexes()));
    }
    List<String> columns = fields(projection);
    if (projection.report() != null) {
      Map<String, Supplier<Object>> probes = probes(projection.report().group());
      columns = List.copyOf(probes.keySet());
      request = request.where(chance(2) ? having(probes) : null);
    } else {
      request = request.where(maybeFilter(entity, projection, 3));
      if (chance(4) && !projection.search().isEmpty()) {
        request = request.searching(search());
      }
      if (chance(entity.collections().isEmpty() ? 2 : 4)) {
        Grouping group = grouping(entity, projection);
        Map<String, Supplier<Object>> probes = probes(group);
        columns = List.copyOf(probes.keySet());
        request = request.groupedBy(chance(2) ? group.keeping(having(probes)) : group);
      } else {
        request = request.including(includes(entity));
      }
    }
    return request.sortedBy(sort(columns)).selecting(selection(columns));
  }

  /** Fixes an index's first keys, may test the next, and sorts by the rest or by their reverse. */
  private QueryRequest byIndex(QueryRequest request, List<Projection.Order> keys) {
    int fixed = random.nextInt(keys.size());
    List<Filter> tests = new ArrayList<>();
    for (Projection.Order key : keys.subList(0, fixed)) {
      tests.add(Filter.eq(key.field(), SampleValues.probe(random, key.field())));
    }
    String next = keys.get(fixed).field();
    Stream.generate(() -> test(next, () -> SampleValues.probe(random, next)))
        .limit(random.nextInt(3))
        .forEach(tests::add);
    boolean reversed = chance(2);
    return request
        .where(new Filter.And(tests))
        .sortedBy(
            keys.stream()
                .skip(fixed)
                .map(key -> new Sort(key.field(), key.descending() != reversed))
                .toArray(Sort[]::new));
  }

  /** A text that fields hold, or parts of words, some of which are long enough for the index. */
  private String search() {
    return chance(2)
        ? (String) pick(SampleValues.TEXTS)
        : String.join(" ", some(SampleValues.WORD_PARTS, 1, 2));
  }

  private static List<String> fields(Projection projection) {
    return Stream.concat(Stream.of("id", "version"), projection.fields().stream()).toList();
  }

  private Sort[] sort(List<String> columns) {
    return chance(2)
        ? new Sort[0]
        : some(columns, 1, 3).stream().map(name -> new Sort(name, chance(2))).toArray(Sort[]::new);
  }

  private String[] selection(List<String> columns) {
    return chance(4) ? some(columns, 1, 3).toArray(String[]::new) : new String[0];
  }

  private Include[] includes(Entity entity) {
    List<Include> includes = new ArrayList<>();
    for (CollectionField collection : entity.collections().values()) {
      Entity member = program.entity(collection.of());
      Projection projection = showingRef(collection);
      if (!chance(4)) {
        includes.add(
            Include.of(collection.name(), projection.name())
                .selecting(selection(fields(projection)))
                .where(maybeFilter(member, projection, 1))
                .sortedBy(sort(fields(projection)))
                .limit(pick(List.of(1, 2, 100)))
                .including(includes(member)));
      }
    }
    return includes.toArray(Include[]::new);
  }

  private Projection showingRef(CollectionField collection) {
    return pick(
        new TreeMap<>(program.entity(collection.of()).projections())
            .values().stream().filter(one -> one.fields().contains(collection.by())).toList());
  }

  private Grouping grouping(Entity entity, Projection projection) {
    List<String> fields = fields(projection);
    List<String> times = fields.stream().filter(field -> field.matches("due|seen")).toList();
    return new Grouping(
        some(!times.isEmpty() && chance(3) ? times : fields, 0, 2).stream().map(this::key).toList(),
        IntStream.rangeClosed(0, random.nextInt(3))
            .mapToObj(i -> figure(fields, "n" + i).where(maybeFilter(entity, projection, 1)))
            .toList(),
        null);
  }

  private GroupKey key(String field) {
    Object sample = SampleValues.probe(random, field);
    if (sample instanceof Temporal && !chance(3)) {
      return GroupKey.bucket(field, pick(List.of(Bucket.values())), field + "In");
    }
    if ((sample instanceof Temporal || sample instanceof Number) && chance(2)) {
      var bounds = new TreeSet<>(List.of(sample));
      IntStream.range(0, 2).forEach(i -> bounds.add(SampleValues.probe(random, field)));
      return GroupKey.bands(field, field + "Band", bounds.toArray());
    }
    return GroupKey.of(field);
  }

  private Aggregate figure(List<String> fields, String name) {
    String field = pick(fields);
    Object sample = SampleValues.probe(random, field);
    List<Aggregate.Kind> kinds =
        new ArrayList<>(List.of(Aggregate.Kind.COUNT, Aggregate.Kind.COUNT_DISTINCT));
    if (!(sample instanceof Boolean)) {
      kinds.addAll(List.of(Aggregate.Kind.MIN, Aggregate.Kind.MAX));
    }
    if (sample instanceof Number) {
      kinds.addAll(List.of(Aggregate.Kind.SUM, Aggregate.Kind.AVG, Aggregate.Kind.AVG));
    }
    return chance(8) ? Aggregate.count(name) : new Aggregate(pick(kinds), field, name);
  }

  /** For each of a group's columns, values to test it against. */
  private Map<String, Supplier<Object>> probes(Grouping group) {
    Map<String, Supplier<Object>> probes = new LinkedHashMap<>();
    Supplier<Object> small = () -> (long) random.nextInt(4);
    for (GroupKey key : group.by()) {
      Supplier<Object> value = () -> SampleValues.probe(random, key.field());
      Supplier<Object> label =
          () -> new StringBuilder(QueryOracle.label(key.bucket(), value.get(), ZoneOffset.UTC));
      probes.put(key.as(), key.bucket() != null ? label : key.bounds() != null ? small : value);
    }
    for (Aggregate aggregate : group.aggregates()) {
      boolean counts = aggregate.kind().wireName().startsWith("count");
      probes.put(
          aggregate.as(), counts ? small : () -> SampleValues.probe(random, aggregate.field()));
    }
    return probes;
  }

  private Filter having(Map<String, Supplier<Object>> probes) {
    return filter(
        2,
        () -> {
          String column = pick(List.copyOf(probes.keySet()));
          return test(column, probes.get(column));
        });
  }

  private Filter maybeFilter(Entity entity, Projection projection, int depth) {
    Supplier<Filter> leaf =
        () -> {
          if (entity.collections().isEmpty() || chance(2)) {
            String field = pick(fields(projection));
            return test(field, () -> SampleValues.probe(random, field));
          }
          CollectionField collection = pick(List.copyOf(entity.collections().values()));
          Projection members = showingRef(collection);
          return Filter.any(
              collection.name(),
              members.name(),
              maybeFilter(program.entity(collection.of()), members, 1));
        };
    return chance(2) ? filter(depth, leaf) : null;
  }

  private Filter filter(int depth, Supplier<Filter> leaf) {
    if (depth == 0 || chance(2)) {
      return leaf.get();
    }
    if (chance(3)) {
      return Filter.not(filter(depth - 1, leaf));
    }
    List<Filter> parts =
        Stream.generate(() -> filter(depth - 1, leaf)).limit(random.nextInt(4)).toList();
    return chance(2) ? new Filter.And(parts) : new Filter.Or(parts);
  }

  /** Only a String is tested as text. A bucket's label comes as another kind of characters. */
  private Filter test(String field, Supplier<Object> probe) {
    Object value = probe.get();
    Operator operator = pick(List.of(Operator.values()));
    return switch (operator) {
      case IS_NULL -> Filter.test(field, operator, chance(2));
      case IN ->
          Filter.test(field, operator, Stream.generate(probe).limit(random.nextInt(5)).toList());
      case CONTAINS, STARTS_WITH ->
          Filter.test(field, value instanceof String ? operator : Operator.GTE, value);
      default -> Filter.test(field, operator, value);
    };
  }

  private List<String> some(List<String> options, int least, int most) {
    return Stream.generate(() -> pick(options))
        .limit(least + random.nextInt(most - least + 1))
        .distinct()
        .toList();
  }

  private <T> T pick(List<T> options) {
    return SampleValues.pick(random, options);
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }
}
