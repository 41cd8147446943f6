package dev.docket.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRequest;
import dev.docket.decision.FunctionCall;
import dev.docket.decision.PolicyQuestion;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.action.explanation.TracedDecision;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides requests against a program and an in-memory state, with no log. Each request is decided
 * twice, and the traced run must make the same reads, each once, and reach the same decision.
 */
public final class DecisionHarness {
  public static final Instant NOW = Instant.parse("2026-03-01T23:30:00Z");
  public static final Actor CLERK = Actor.of("cleo", "t", "clerk");

  public final EffectiveBlueprint program;
  public final InMemoryState state = new InMemoryState();
  public final List<PolicyQuestion> policyQuestions = new ArrayList<>();
  public Actor actor = CLERK;
  public Predicate<PolicyQuestion> policy = question -> true;
  public String obstacle;
  public List<String> questions = List.of();
  public TracedDecision last;
  private int requests;

  public DecisionHarness(EffectiveBlueprint program) {
    this.program = program;
  }

  public static EffectiveBlueprint link(String yaml) {
    return new Linker(Installed.BUILT_IN.withPolicy("screening@1"))
        .link(ProgramSource.ofText("test.yaml", yaml))
        .orElseThrow();
  }

  /** A command whose payload is JSON with single quotes. */
  public static Submission.Command command(String action, String id, String payload) {
    return new Submission.Command(action, id, null, (ObjectNode) json(payload), Map.of());
  }

  public static Submission.Command command(String action, String id) {
    return command(action, id, "{}");
  }

  public static JsonNode json(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  /** The error's code, or "committed". */
  public static String outcome(Decision decision) {
    return decision.error() == null ? "committed" : decision.error().code();
  }

  public DecisionHarness as(String id, String... roles) {
    actor = Actor.of(id, "t", roles);
    return this;
  }

  public Decision send(String action, String id, String payload) {
    return send(command(action, id, payload));
  }

  public Decision send(Submission.Command... commands) {
    return send(new Submission(List.of(commands), ActionRequest.Atomicity.REQUEST, 0, null));
  }

  public Decision send(Submission submission) {
    requests++;
    state.takeQuestions();
    last = TracedDecision.decide(program, submission, inputs(), state);
    List<String> tracedQuestions = state.takeQuestions();
    policyQuestions.clear();
    Decision decision = Decider.decide(program, submission, inputs(), state, Trace.OFF);
    questions = state.takeQuestions();
    assertThat(last.decision()).isEqualTo(decision);
    assertThat(questions).isEqualTo(tracedQuestions).doesNotHaveDuplicates();
    assertThat(last.trace().checks().stream().filter(check -> !check.passed()))
        .hasSize(decision.error() == null ? 0 : 1);
    state.apply(decision);
    return decision;
  }

  public Decision commit(String action, String id, String payload) {
    return commit(command(action, id, payload));
  }

  public Decision commit(Submission.Command... commands) {
    Decision decision = send(commands);
    assertThat(decision.error()).isNull();
    return decision;
  }

  public Optional<Problem> probe(String action, String id) {
    return Decider.probe(program, action, id, inputs(), state, Trace.OFF);
  }

  public Row row(String entity, String id) {
    return state.find(program.entity(entity), id).orElseThrow();
  }

  /** A field's value as the wire has it, or null. */
  public String value(String entity, String id, String field) {
    Object value = row(entity, id).get(program.entity(entity).field(field));
    return value == null ? null : FieldValues.write(value).asString();
  }

  public DecisionInputs inputs() {
    var made = new AtomicInteger();
    return new DecisionInputs(
        actor,
        NOW,
        () -> "made-" + requests + "-" + made.incrementAndGet(),
        new ExternalChecks() {
          @Override
          public JsonNode answer(FunctionCall call, String digest) {
            throw new AssertionError("No function is installed");
          }

          @Override
          public boolean permits(PolicyQuestion question) {
            policyQuestions.add(question);
            return policy.test(question);
          }

          @Override
          public Optional<String> undeliverableReason(EffectDeclaration effect) {
            return Optional.ofNullable(obstacle);
          }
        });
  }
}
