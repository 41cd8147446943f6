package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;

import dev.docket.explanation.Explanation;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.personal.RecordFlow.Part;
import dev.docket.internal.projection.personal.Source.Instance;
import dev.docket.internal.projection.personal.SourceEvaluator.Scope;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Redacts one attempt's journal: its outputs, events, effects, evidence and outline. */
record JournalRedactor(RecordFlow flow, Part part, EffectLinks links, EventEditor editor) {
  private static final Pattern PLAIN_PATH =
      Pattern.compile("(self|before|input|config|actor)\\.(\\w+)");

  void redact() {
    Attempt attempt = part.logged().attempt();
    ActionJournal journal = attempt.journal();
    ObjectNode json = editor.copy(attempt.journalPosition(), journal);
    int document = 0;
    for (int index = 0; index < journal.results().size(); index++) {
      SentCommand command = part.commands().get(attempt.seed().request().first() + index);
      ActionDeclaration action = requireNonNull(command.action());
      var scope = Scope.of(List.of(requireNonNull(command.self())), command.input());
      if (clear(
              json.path("results").get(index).path("output"),
              action.output(),
              List.of(scope),
              "output")
          && flow.sendingEffect() != null) {
        links.add(flow.sendingEffect(), EffectLinks.ANSWER);
      }
      for (int left = command.command().evidence().size();
          left > 0 && document < journal.evidence().size();
          left--) {
        JsonNode cited = json.path("evidence").get(document++);
        redactDocument(command, cited.path("name").stringValue(), cited);
      }
    }
    for (int index = 0; index < journal.events().size(); index++) {
      Decision.EmittedEvent event = journal.events().get(index);
      ActionDeclaration.Emit declared =
          part.action(event.action()).emit().stream()
              .filter(emit -> emit.name().equals(event.name()))
              .findFirst()
              .orElseThrow();
      clear(
          json.path("events").get(index).path("payload"),
          declared.fields(),
          part.scopes(event.action(), event.id()),
          "event/" + event.name());
    }
    for (int index = 0; index < journal.effects().size(); index++) {
      redactEffect(journal.effects().get(index), json.path("effects").get(index));
    }
  }

  /** A document keeps its name and media type. */
  void redactDocument(SentCommand command, String name, JsonNode document) {
    ActionDeclaration.Evidence declared =
        command.action() == null ? null : command.action().evidence().get(name);
    boolean kept =
        declared != null
            && part.instances().marked.marks.declared().keptEvidence().contains(declared.token());
    if (flow.concernsSubject(command.index())
        && !kept
        && editor.replace(document, "sha256", Json.tree(""), "evidence/" + name)) {
      ((ObjectNode) document).put("bytes", 0);
    }
  }

  /**
   * An outline has no reads by which to trace its check's values. So if they may be the subject's,
   * only those stay that plainly are not.
   *
   * @param payload the refused command's, once it is redacted
   */
  void redactOutline(JsonNode payload, Predicate<JsonNode> isKnownValue) {
    Attempt attempt = part.logged().attempt();
    Explanation.Check check =
        attempt.journal().abridged() == null ? null : attempt.journal().abridged().check();
    if (check == null) {
      return;
    }
    Entity entity = check.entity() == null ? null : part.instances().entity(check.entity());
    Instance instance =
        entity == null || check.id() == null ? null : new Instance(entity.name(), check.id());
    if (flow.concernsSubject(SentCommand.refusedIndex(attempt))
        || (instance != null && part.instances().concernsSubject(instance))
        || Json.tree(check.values()).valueStream().anyMatch(isKnownValue)) {
      JsonNode values =
          editor.copy(attempt.journalPosition(), attempt.journal()).at("/abridged/check/values");
      check.values().keySet().stream()
          .filter(
              source ->
                  !isPlainlyImpersonal(
                      source, entity, payload, Json.tree(check.values()).get(source)))
          .forEach(source -> editor.clear(values, source, "check/" + source));
    }
  }

  private boolean isPlainlyImpersonal(
      String source, @Nullable Entity entity, JsonNode payload, JsonNode value) {
    Matcher path = PLAIN_PATH.matcher(source);
    if (!path.matches()) {
      return false;
    }
    Field field = entity == null ? null : entity.fields().get(path.group(2));
    return switch (path.group(1)) {
      case "self", "before" ->
          entity != null
              && (field == null || part.instances().marked.subjects(entity, field).isEmpty());
      case "input" -> value.equals(payload.get(path.group(2)));
      default -> true;
    };
  }

  private void redactEffect(Decision.PlannedEffect effect, JsonNode json) {
    EffectDeclaration declared = part.action(effect.action()).effect(effect.name());
    List<Scope> scopes = part.scopes(effect.action(), effect.id());
    String place = "effect/" + effect.name();
    boolean changed = clear(json.path("payload"), declared.payload(), scopes, place);
    if (effect.send() != null) {
      for (String input : effect.send().payload().propertyNames()) {
        changed |=
            links.has(effect.effectId(), input)
                && editor.clear(json.at("/send/payload"), input, place + "/" + input);
      }
    }
    for (Scope scope : scopes) {
      changed |= removeCaptured(json.path("scope"), scope::get, place);
    }
    if (changed) {
      // The effect ends, so it needs none of its files.
      ((ObjectNode) json).remove("files");
      editor.addEffect(effect.effectId());
    }
  }

  /** Walks the values that {@link ReturnScope} captured, in step with their sources. */
  private boolean removeCaptured(
      JsonNode fields, Function<String, Set<Source>> sources, String place) {
    var evaluator = new SourceEvaluator(part.instances());
    boolean changed = false;
    for (String name : List.copyOf(fields.propertyNames())) {
      JsonNode value = fields.get(name);
      Set<Source> made = sources.apply(name);
      List<JsonNode> structs =
          (value.isArray() ? value.valueStream() : Stream.of(value))
              .filter(item -> item.has("fields"))
              .toList();
      changed |=
          structs.isEmpty()
              && flow.isPersonal(made)
              && editor.remove(fields, name, place + "/" + name);
      for (JsonNode struct : structs) {
        Set<Source> holder =
            struct.has("entity")
                ? Set.of(
                    new Instance(
                        struct.get("entity").stringValue(), struct.get("id").stringValue()))
                : made;
        changed |=
            removeCaptured(
                struct.get("fields"),
                member -> evaluator.select(holder, member),
                place + "/" + name);
      }
    }
    return changed;
  }

  private boolean clear(
      JsonNode object, Map<String, Expression> members, List<Scope> scopes, String place) {
    boolean changed = false;
    for (Map.Entry<String, Expression> member : members.entrySet()) {
      changed |=
          flow.isPersonal(part, member.getValue(), scopes)
              && editor.clear(object, member.getKey(), place + "/" + member.getKey());
    }
    return changed;
  }
}
