package dev.docket.internal.blueprint.corpus;

import dev.docket.action.ActionRequest;
import dev.docket.action.ActionResult;
import dev.docket.decision.FunctionCall;
import dev.docket.decision.PolicyQuestion;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import dev.docket.testing.InMemoryState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides a corpus program's requests in order, and writes down what a replay depends on. The
 * wording of messages is left out, since it may improve.
 */
final class ProgramCorpus {
  private static final Instant NOW = Instant.parse("2026-03-01T23:30:00Z");
  private static final ExternalChecks ADAPTERS =
      new ExternalChecks() {
        @Override
        public boolean permits(PolicyQuestion question) {
          return !question.actor().id().equals("screened-out");
        }

        @Override
        public JsonNode answer(FunctionCall call, String digest) {
          return FieldValues.write(call.arguments().get("echo"));
        }

        @Override
        public Optional<String> undeliverableReason(EffectDeclaration effect) {
          return Optional.ofNullable(effect.target()).filter("unset"::equals);
        }

        /** A handle is its file's media type and size. */
        @Override
        public Optional<FileValue> upload(String handle) {
          return Optional.of(handle.split(" ", 2))
              .filter(parts -> parts.length == 2)
              .map(parts -> new FileValue("scan", parts[0], Long.parseLong(parts[1]), "digest"));
        }
      };
  private static final JsonNode RETURNED = Json.parse("{\"ref\": \"R-\", \"code\": \"TIMEOUT\"}");

  private final EffectiveBlueprint program;
  private final LanguageVersion language;
  private final InMemoryState state;
  private final AtomicInteger ids = new AtomicInteger();

  private ProgramCorpus(EffectiveBlueprint program, LanguageVersion language) {
    this.program = program;
    this.language = language;
    this.state = new InMemoryState(language);
  }

  /** The revision, and then one line for each request. */
  static List<String> answers(JsonNode stored, List<String> requests, LanguageVersion language) {
    var corpus = new ProgramCorpus(Linker.relink(stored), language);
    List<String> answers = new ArrayList<>();
    answers.add(Json.text(Json.object().put("revision", corpus.program.revision())));
    requests.forEach(request -> answers.add(Json.text(corpus.decide(Json.parse(request)))));
    return answers;
  }

  private JsonNode decide(JsonNode request) {
    Actor actor =
        Actor.of(
            request.path("actor").asString("cleo"), "t", request.path("role").asString("clerk"));
    var inputs =
        new DecisionInputs(actor, NOW, () -> "id-" + ids.incrementAndGet(), ADAPTERS, language);
    var trace = new Trace();
    Decision decision = Decider.decide(program, submission(request), inputs, state, trace);
    state.apply(decision);

    ObjectNode answer = Json.object().put("status", decision.status().name());
    if (decision.error() != null) {
      answer.put("code", decision.error().code()).put("token", decision.error().token());
    }
    for (Trace.CheckResult check : trace.checks()) {
      if (!check.passed()) {
        answer.put("stage", check.stage().wireName()).set("values", check.values());
      }
    }
    for (ActionResult result : decision.results()) {
      answer
          .withArray("results")
          .addArray()
          .add(result.id())
          .add(result.version())
          .add(Json.tree(result.output()));
    }
    decision.changes().forEach(change -> answer.withArray("changes").add(change.action()));
    decision.affected().forEach(row -> answer.withArray("rows").add(describe(row)));
    decision
        .events()
        .forEach(
            event -> answer.withArray("events").addArray().add(event.name()).add(event.payload()));
    decision.effects().forEach(effect -> answer.withArray("effects").add(describe(effect)));
    decision.evidence().forEach(evidence -> answer.withArray("evidence").add(evidence.name()));
    return answer;
  }

  private static Submission submission(JsonNode request) {
    return new Submission(
        request.get("commands").valueStream().map(ProgramCorpus::command).toList(),
        request.has("atomicity")
            ? ActionRequest.Atomicity.COMMAND
            : ActionRequest.Atomicity.REQUEST,
        0,
        request.has("maxWrites") ? request.get("maxWrites").longValue() : null);
  }

  private static Submission.Command command(JsonNode command) {
    JsonNode photo = command.at("/evidence/photo");
    return new Submission.Command(
        command.get("action").stringValue(),
        command.path("id").stringValue(null),
        command.has("ifVersion") ? command.get("ifVersion").longValue() : null,
        command.withObject("payload"),
        photo.isMissingNode()
            ? Map.of()
            : Map.of("photo", Json.MAPPER.treeToValue(photo, Submission.Document.class)));
  }

  private static JsonNode describe(Row row) {
    ObjectNode described = Json.object().put("id", row.id()).put("version", row.version());
    if (row.deleted()) {
      return described.put("deleted", true);
    }
    for (Field field : row.entity().slots()) {
      if (row.get(field) != null) {
        described.set(field.name(), FieldValues.write(row.get(field)));
      }
    }
    return described;
  }

  private JsonNode describe(Decision.PlannedEffect effect) {
    ObjectNode described =
        Json.object()
            .put("token", effect.token())
            .put("notBefore", effect.notBefore().toString())
            .put("attempts", effect.attempts())
            .set("payload", effect.payload());
    if (effect.send() != null) {
      described.set("send", describe(effect.send()));
    }
    if (effect.scope() != null) {
      EffectDeclaration declared = program.actions().get(effect.action()).effect(effect.name());
      described.set(
          "onSuccess",
          describe(ReturnScope.evaluate(declared.onSuccess(), effect.scope(), "result", RETURNED)));
      described.set(
          "onFailure",
          describe(
              ReturnScope.evaluate(declared.onFailure(), effect.scope(), "failure", RETURNED)));
    }
    return described;
  }

  private static JsonNode describe(Decision.EvaluatedCall call) {
    return Json.array().add(call.action()).add(call.id()).add(call.payload());
  }
}
