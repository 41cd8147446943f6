package dev.docket.internal.blueprint.corpus;

import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Evaluates the corpus's expressions, and writes down each one's value, cost and paths. */
final class ExpressionCorpus {
  private static final long MAX_STEPS = 1 << 20;
  private static final StructType THING = new StructType("m.thing");
  private static final StructType PERSON = new StructType("m.person");
  private static final ExpressionCompiler COMPILER =
      new ExpressionCompiler(
          Map.of(
              PERSON.name(),
              Map.of("id", Scalar.STRING),
              THING.name(),
              Map.of(
                  "name", Scalar.STRING,
                  "absent", Scalar.STRING,
                  "count", Scalar.INTEGER,
                  "price", Scalar.DECIMAL,
                  "tags", new ValueType.ListType(Scalar.STRING),
                  "owner", PERSON,
                  "nobody", PERSON)));
  private static final Map<String, ValueType> TYPES =
      Map.of("self", THING, "json", Scalar.DYNAMIC, "now", Scalar.TIMESTAMP, "today", Scalar.DATE);
  private static final Map<String, Object> FIELDS =
      Map.of(
          "name",
          "Ann",
          "count",
          3L,
          "price",
          new BigDecimal("12.50"),
          "tags",
          List.of("a", "b"),
          "owner",
          new Person("p1"));
  private static final Map<String, Object> VALUES =
      Map.of(
          "self", (Struct) FIELDS::get,
          "json", untyped(),
          "now", Instant.parse("2026-03-01T23:30:05.123456Z"),
          "today", LocalDate.of(2026, 3, 1));

  private record Person(String id) implements Struct {
    @Override
    public Object field(String name) {
      return id;
    }

    @Override
    public Optional<String> instanceId() {
      return Optional.of(id);
    }
  }

  private record CorpusScope(StepBudget budget, LanguageVersion language)
      implements EvaluationScope {
    @Override
    public Object variable(String name) {
      return VALUES.get(name);
    }

    @Override
    public long next(String sequence) {
      return sequence.length();
    }
  }

  private ExpressionCorpus() {}

  /** One line for each expression. A line that starts with # is a heading. */
  static List<String> answers(List<String> sources, LanguageVersion language) {
    return sources.stream()
        .filter(source -> !source.startsWith("#"))
        .map(source -> Json.text(answer(compile(source), language)))
        .toList();
  }

  static Expression compile(String source) {
    return COMPILER.compile(source, TYPES, true);
  }

  private static JsonNode answer(Expression expression, LanguageVersion language) {
    ObjectNode answer = Json.object().put("source", expression.source());
    try {
      var scope = new CorpusScope(new StepBudget(MAX_STEPS), language);
      answer.set("value", FieldValues.write(expression.evaluate(scope)));
    } catch (ExpressionFailure failure) {
      answer.put("fails", true);
    }
    new TreeSet<>(expression.paths()).forEach(path -> answer.withArray("paths").add(path));
    return answer.put("steps", leastBudget(expression, language));
  }

  private static long leastBudget(Expression expression, LanguageVersion language) {
    long low = 0;
    long high = MAX_STEPS;
    while (low < high) {
      long middle = (low + high) / 2;
      if (exhausts(expression, new CorpusScope(new StepBudget(middle), language))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static boolean exhausts(Expression expression, EvaluationScope scope) {
    try {
      expression.evaluate(scope);
      return false;
    } catch (ExpressionFailure | StepBudget.Exhausted stopped) {
      return stopped instanceof StepBudget.Exhausted;
    }
  }

  /** A value as a JSON parser gives it, with a null and a key that is not composed. */
  private static Map<String, Object> untyped() {
    Map<String, Object> json = new TreeMap<>();
    json.put("n", 1);
    json.put("big", BigInteger.TEN.pow(20));
    json.put("none", null);
    json.put("list", List.of(Map.of("k", "v")));
    json.put("e\u0301", "decomposed");
    return json;
  }
}
