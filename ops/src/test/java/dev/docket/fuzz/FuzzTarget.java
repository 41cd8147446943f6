package dev.docket.fuzz;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DATE;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.support.Faults;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.web.http.JsonBodyParser;
import dev.docket.link.Installed;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.source.ProgramSource;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The fuzz targets. Each returns for an answer or a clear refusal, and throws for anything else.
 */
enum FuzzTarget {
  PROGRAM(SeedCorpus::programs, "source", "internal.blueprint") {
    @Override
    void attempt(byte[] input) {
      if (new Linker(Installed.BUILT_IN)
              .link(ProgramSource.ofText("fuzz.yaml", new String(input, UTF_8)))
          instanceof LinkResult.Refused refused) {
        require(!refused.render().isBlank(), refused);
      }
    }
  },
  EXPRESSION(() -> SeedCorpus.lines("expressions.txt"), "internal.blueprint.expression") {
    @Override
    void attempt(byte[] input) {
      try {
        Values.compile(new String(input, UTF_8)).evaluate(new Values(new StepBudget(200_000)));
      } catch (InvalidExpressionException | ExpressionFailure | StepBudget.Exhausted refusal) {
        // Each becomes a fault of the program, or a refusal of the request.
      }
    }
  },
  QUERY(() -> SeedCorpus.lines("queries.ndjson"), "query", "internal.projection.query") {
    @Override
    void attempt(byte[] input) {
      Json.bytes(
          SeedCorpus.docket()
              .call(
                  new RunQuery(SeedCorpus.ACTOR, QueryRequest.read(JsonBodyParser.parse(input)))));
    }
  },
  ACTION(() -> SeedCorpus.lines("actions.ndjson"), "action", "internal.action") {
    @Override
    void attempt(byte[] input) {
      ActionRequest request = ActionRequestReader.read(JsonBodyParser.parse(input));
      Json.bytes(SeedCorpus.docket().call(new PlanActions(SeedCorpus.ACTOR, request)));
      ActionRecord record = SeedCorpus.docket().call(new ExecuteActions(SeedCorpus.ACTOR, request));
      require(
          record.status() != Status.FAILED || record.error().is(ErrorCode.BUDGET_EXCEEDED), record);
      Json.bytes(SeedCorpus.docket().call(new ExplainRecord(SeedCorpus.ACTOR, record.recordId())));
    }
  },
  RPC(SeedCorpus::messages, "internal.transport", "graph") {
    @Override
    void attempt(byte[] input) {
      Faults.await(
              new ClusterMethods(SeedCorpus.docket())
                  .answerOnce(SeedCorpus.ACTOR, "main", RpcMessage.parse(input)))
          .ifPresent(
              answer ->
                  require(
                      answer.at("/error/code").asInt(0) != RpcError.INTERNAL_ERROR.number(),
                      answer));
    }
  },
  IMPORT(() -> List.of(SeedCorpus.export()), "proof", "internal.log") {
    @Override
    void attempt(byte[] input) {
      Json.bytes(ExportReader.read(new ByteArrayInputStream(input), null, (entry, events) -> {}));
    }
  },
  /** An export whose hashes are made right, so that its events get past the chain's check. */
  FORGERY(
      () -> List.of(RechainedExport.of(SeedCorpus.export())),
      "proof",
      "internal.log",
      "internal.action.instance") {
    @Override
    void attempt(byte[] input) {
      IMPORT.attempt(RechainedExport.export(JsonBodyParser.parse(input)));
    }
  };

  private final Supplier<List<byte[]>> source;
  private final List<String> packages;
  private List<byte[]> samples;

  FuzzTarget(Supplier<List<byte[]>> source, String... packages) {
    this.packages = List.of(packages);
    this.source = source;
  }

  abstract void attempt(byte[] input);

  List<byte[]> samples() {
    if (samples == null) {
      samples = source.get();
    }
    return samples;
  }

  /** The classes whose coverage guides the fuzzer. */
  String guides() {
    return packages.stream()
        .map(name -> "dev.docket." + name + ".**")
        .collect(Collectors.joining(File.pathSeparator));
  }

  void read(byte[] input) {
    try {
      attempt(input);
    } catch (RefusedException refused) {
      require(
          refused.problem().status() < 500 && !refused.problem().message().isBlank(),
          refused.problem());
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static void require(boolean clear, Object answer) {
    if (!clear) {
      throw new IllegalStateException("Neither an answer nor a clear refusal: " + answer);
    }
  }

  private record Values(StepBudget budget) implements EvaluationScope {
    static Expression compile(String source) {
      return new ExpressionCompiler(Map.of())
          .compile(source, Map.of("now", TIMESTAMP, "today", DATE, "result", DYNAMIC), true);
    }

    @Override
    public Object variable(String name) {
      return switch (name) {
        case "now" -> Instant.parse("2026-03-01T23:30:00Z");
        case "today" -> LocalDate.parse("2026-03-01");
        default ->
            Map.of(
                "n",
                Long.MAX_VALUE,
                "d",
                new BigDecimal("2.50"),
                "s",
                "Straße \uD83D\uDE00",
                "l",
                List.of(1L, "a"));
      };
    }

    @Override
    public long next(String sequence) {
      return 1;
    }
  }
}
