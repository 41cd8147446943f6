package dev.docket.testing.projection;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.query.Aggregate;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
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
    String entity =
        pick(
            List.of(
                DepotModel.ITEM,
                DepotModel.ITEM,
                DepotModel.ITEM,
                DepotModel.ITEM,
                DepotModel.KEEPER,
                DepotModel.REGION));
    Map<String, Projection> projections = new TreeMap<>(program.entity(entity).projections());
    Projection projection =
        projections.get(chance(3) ? "all" : pick(List.copyOf(projections.keySet())));
    List<String> fields =
        Stream.concat(Stream.of("id", "version"), projection.fields().stream()).toList();
    QueryRequest request =
        QueryRequest.of(entity, projection.name()).limit(pick(List.of(3, 7, 7, 20, 100)));
    if (chance(2)) {
      request = request.where(filter(fields, 3));
    }
    if (chance(6) && !projection.search().isEmpty()) {
      request = request.searching((String) pick(SampleValues.TEXTS));
    }
    List<String> columns = fields;
    if (chance(3)) {
      List<String> by = some(fields, 0, 2);
      Aggregate[] figures =
          IntStream.rangeClosed(0, random.nextInt(3))
              .mapToObj(i -> figure(fields, "n" + i))
              .toArray(Aggregate[]::new);
      request = request.groupedBy(by, figures);
      columns = Stream.concat(by.stream(), Stream.of(figures).map(Aggregate::as)).toList();
    }
    if (chance(2)) {
      request =
          request.sortedBy(
              some(columns, 1, 3).stream()
                  .map(name -> new Sort(name, chance(2)))
                  .toArray(Sort[]::new));
    }
    return chance(4) ? request.selecting(some(columns, 1, 3).toArray(String[]::new)) : request;
  }

  private Aggregate figure(List<String> fields, String name) {
    String field = pick(fields);
    Object sample = SampleValues.probe(random, field);
    List<Aggregate.Kind> kinds = new ArrayList<>(List.of(Aggregate.Kind.COUNT));
    if (!(sample instanceof Boolean)) {
      kinds.addAll(List.of(Aggregate.Kind.MIN, Aggregate.Kind.MAX));
    }
    if (sample instanceof Number) {
      kinds.addAll(List.of(Aggregate.Kind.SUM, Aggregate.Kind.AVG, Aggregate.Kind.AVG));
    }
    return chance(8) ? Aggregate.count(name) : new Aggregate(pick(kinds), field, name);
  }

  private Filter filter(List<String> fields, int depth) {
    if (depth == 0 || chance(2)) {
      return test(pick(fields));
    }
    if (chance(3)) {
      return Filter.not(filter(fields, depth - 1));
    }
    List<Filter> parts =
        Stream.generate(() -> filter(fields, depth - 1)).limit(random.nextInt(4)).toList();
    return chance(2) ? new Filter.And(parts) : new Filter.Or(parts);
  }

  private Filter test(String field) {
    Object value = SampleValues.probe(random, field);
    Operator operator = pick(List.of(Operator.values()));
    return switch (operator) {
      case IS_NULL -> Filter.test(field, operator, chance(2));
      case IN ->
          Filter.test(
              field,
              operator,
              Stream.generate(() -> SampleValues.probe(random, field))
                  .limit(random.nextInt(5))
                  .toList());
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
