package dev.docket.fuzz;

import static dev.docket.expression.ValueType.Scalar.DATE;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ActionRequestReader;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.Status;
import dev.docket.admission.wire.Dispatcher;
import dev.docket.error.ErrorCode;
import dev.docket.error.Faults;
import dev.docket.error.RefusedException;
import dev.docket.expression.Expression;
import dev.docket.expression.ExpressionCompiler;
import dev.docket.expression.ExpressionFailure;
import dev.docket.expression.Fuel;
import dev.docket.expression.InvalidExpression;
import dev.docket.expression.Scope;
import dev.docket.http.JsonBodies;
import dev.docket.json.Json;
import dev.docket.link.Installed;
import dev.docket.link.Linker;
import dev.docket.link.Linking;
import dev.docket.proof.ExportReader;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.rpc.RpcError;
import dev.docket.rpc.RpcMessage;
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
enum Reading {
  PROGRAM(Samples::programs, "source", "link", "blueprint") {
    @Override
    void attempt(byte[] input) {
      if (new Linker(Installed.BUILT_IN)
              .link(ProgramSource.ofText("fuzz.yaml", new String(input, UTF_8)))
          instanceof Linking.Refused refused) {
        require(!refused.render().isBlank(), refused);
      }
    }
  },
  EXPRESSION(() -> Samples.lines("expressions.txt"), "expression") {
    @Override
    void attempt(byte[] input) {
      try {
        Values.compile(new String(input, UTF_8)).evaluate(new Values(new Fuel(200_000)));
      } catch (InvalidExpression | ExpressionFailure | Fuel.Exhausted refusal) {
        // Each becomes a fault of the program, or a refusal of the request.
      }
    }
  },
  QUERY(() -> Samples.lines("queries.ndjson"), "query", "querying") {
    @Override
    void attempt(byte[] input) {
      Json.bytes(
          Samples.docket()
              .call(new RunQuery(Samples.ACTOR, QueryRequest.read(JsonBodies.parse(input)))));
    }
  },
  ACTION(() -> Samples.lines("actions.ndjson"), "action", "record", "decision") {
    @Override
    void attempt(byte[] input) {
      ActionRequest request = ActionRequestReader.read(JsonBodies.parse(input));
      Json.bytes(Samples.docket().call(new PlanActions(Samples.ACTOR, request)));
      ActionRecord record = Samples.docket().call(new ExecuteActions(Samples.ACTOR, request));
      require(
          record.status() != Status.FAILED || record.error().is(ErrorCode.BUDGET_EXCEEDED), record);
      Json.bytes(Samples.docket().call(new ExplainRecord(Samples.ACTOR, record.recordId())));
    }
  },
  RPC(Samples::messages, "rpc", "admission.wire", "graph") {
    @Override
    void attempt(byte[] input) {
      Faults.await(
              new Dispatcher(Samples.docket())
                  .answerOnce(Samples.ACTOR, "main", RpcMessage.parse(input)))
          .ifPresent(
              answer ->
                  require(
                      answer.at("/error/code").asInt(0) != RpcError.INTERNAL_ERROR.number(),
                      answer));
    }
  },
  IMPORT(() -> List.of(Samples.export()), "proof", "log") {
    @Override
    void attempt(byte[] input) {
      Json.bytes(ExportReader.read(new ByteArrayInputStream(input), null, (entry, events) -> {}));
    }
  },
  /** An export whose hashes are made right, so that its events get past the chain's check. */
  FORGERY(() -> List.of(Forgery.of(Samples.export())), "proof", "log", "instance") {
    @Override
    void attempt(byte[] input) {
      IMPORT.attempt(Forgery.export(JsonBodies.parse(input)));
    }
  };

  private final Supplier<List<byte[]>> source;
  private final List<String> packages;
  private List<byte[]> samples;

  Reading(Supplier<List<byte[]>> source, String... packages) {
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

  private record Values(Fuel fuel) implements Scope {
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
