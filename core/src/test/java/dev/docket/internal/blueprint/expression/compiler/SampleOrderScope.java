package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DATE;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.TIMESTAMP;

import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.MapType;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An order with two lines, as the expressions under test see it. */
final class SampleOrderScope implements EvaluationScope {
  private static final StructType ORDER = new StructType("shop.order");
  private static final StructType LINE = new StructType("shop.line");
  private static final StructType PRODUCT = new StructType("shop.product");
  private static final ExpressionCompiler COMPILER =
      new ExpressionCompiler(
          Map.of(
              "shop.order",
              Map.of(
                  "id", STRING,
                  "total", DECIMAL,
                  "note", STRING,
                  "broken", BOOLEAN,
                  "gift", PRODUCT,
                  "sample", PRODUCT,
                  "lines", new ListType(LINE)),
              "shop.line",
              Map.of(
                  "id", STRING, "qty", INTEGER, "price", DECIMAL, "product", PRODUCT, "order",
                  ORDER),
              "shop.product",
              Map.of("id", STRING, "name", STRING),
              "input:shop.order.pay",
              Map.of("id", STRING, "amount", DECIMAL),
              "actor:",
              Map.of("id", STRING, "roles", new ListType(STRING), "attrs", new MapType(STRING))));
  private static final Map<String, ValueType> VARIABLES =
      Map.of(
          "self", ORDER,
          "before", ORDER,
          "input", new StructType("input:shop.order.pay"),
          "actor", new StructType("actor:"),
          "now", TIMESTAMP,
          "today", DATE,
          "result", DYNAMIC);

  /** What reading {@code self.broken} throws. */
  static final RuntimeException STORE_FAULT = new IllegalStateException("The store is down");

  final List<String> reads = new ArrayList<>();
  private final Map<String, Object> variables = new HashMap<>();
  private final Map<String, Long> sequences = new HashMap<>();
  private final StepBudget budget;

  SampleOrderScope() {
    this(1_000_000);
  }

  SampleOrderScope(long steps) {
    budget = new StepBudget(steps);
    Struct pen = new Instance("pen", Map.of("name", "Pen"));
    Struct ink = new Instance("ink", Map.of("name", "Ink"));
    List<Struct> lines =
        List.of(
            new Instance("l1", Map.of("qty", 2L, "price", new BigDecimal("1.50"), "product", pen)),
            new Instance("l2", Map.of("qty", 0L, "price", new BigDecimal("7.25"), "product", ink)));
    variables.put(
        "self",
        new Instance("o1", Map.of("total", new BigDecimal("10.00"), "gift", pen, "lines", lines)));
    variables.put("input", (Struct) Map.of("amount", new BigDecimal("2.50"))::get);
    variables.put(
        "actor",
        (Struct) Map.of("id", "ann", "roles", List.of("clerk"), "attrs", Map.of("desk", "7"))::get);
    variables.put("now", Instant.parse("2026-03-01T23:30:00Z"));
    variables.put("today", LocalDate.parse("2026-03-01"));
    Map<String, Object> result = new HashMap<>();
    result.put("quote", Map.of("fee", new BigDecimal("0.10"), "days", 3, "tags", List.of("a", 1)));
    result.put("nothing", null);
    result.put("vast", new BigDecimal("1e999999999"));
    variables.put("result", result);
  }

  static ExpressionTree compile(String source) {
    return COMPILER.compile(source, VARIABLES, false);
  }

  static ExpressionTree compileWithNext(String source) {
    return COMPILER.compile(source, VARIABLES, true);
  }

  static Object evaluate(String source) {
    return compile(source).evaluate(new SampleOrderScope());
  }

  @Override
  public Object variable(String name) {
    return variables.get(name);
  }

  @Override
  public StepBudget budget() {
    return budget;
  }

  @Override
  public long next(String sequence) {
    return sequences.merge(sequence, 1L, Long::sum);
  }

  private final class Instance implements Struct {
    private final String id;
    private final Map<String, Object> fields;

    Instance(String id, Map<String, Object> fields) {
      this.id = id;
      this.fields = fields;
    }

    @Override
    public Object field(String name) {
      reads.add(id + "." + name);
      if (name.equals("broken")) {
        throw STORE_FAULT;
      }
      return name.equals("id") ? id : fields.get(name);
    }

    @Override
    public Optional<String> instanceId() {
      return Optional.of(id);
    }

    @Override
    public String toString() {
      return "<" + id + ">";
    }
  }
}
