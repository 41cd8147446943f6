package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNullElse;

import dev.docket.explanation.Explanation;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.proof.EvidenceCitation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Collects the index terms that follow from the events of one attempt, apart from its status. */
final class AttemptTerms {
  private final IndexTerms terms;
  private final Program program;
  private final ActionSeed seed;
  private final Set<UUID> found = new HashSet<>();

  /** The term of each mention, by that of the instance, which makes it needless. */
  private final Map<UUID, UUID> mentions = new HashMap<>();

  AttemptTerms(LoggedEvent event, LongFunction<Program> programs) {
    terms = new IndexTerms(event.tenant());
    seed = (ActionSeed) event.payload();
    program = programs.apply(seed.generation());
    if (event.sequence() == 0) {
      addRequest(event.stream().parts().get(0));
    }
    seed.request().commands().forEach(this::addInstancesOf);
    seed.reads().instances().forEach(read -> addMention(read.entity(), read.id()));
    seed.reads().holders().forEach(read -> addMention(read.entity(), read.id()));
  }

  void add(LoggedEvent event) {
    EvidenceCitation.in(event).forEach(cited -> found.add(terms.document(cited.sha256())));
    if (event.payload() instanceof InstanceEvent change) {
      InstanceStream stream = InstanceStream.of(event.stream());
      found.add(terms.instance(stream.entityId(), stream.id()));
      found.add(terms.action(program, change.action()));
    } else if (event.payload() instanceof ActionJournal journal) {
      Explanation.Check failed = journal.abridged() == null ? null : journal.abridged().check();
      if (failed != null && failed.entity() != null) {
        addInstance(failed.entity(), failed.id());
      }

      if (journal.error() != null) {
        seed.request().commands().forEach(command -> addTexts(command.payload()));
        if (failed != null) {
          addTexts(Json.tree(failed.values()));
        }
      }
    }
  }

  Set<UUID> terms() {
    Set<UUID> all = new HashSet<>(found);
    mentions.forEach((instance, mention) -> all.add(found.contains(instance) ? instance : mention));
    return all;
  }

  private void addRequest(String recordId) {
    found.add(terms.any());
    found.add(terms.actor(seed.actor().id()));
    found.add(terms.correlation(requireNonNullElse(seed.correlationId(), recordId)));
    if (seed.causationId() != null) {
      found.add(terms.causation(seed.causationId()));
    }
    for (Submission.Command command : seed.request().commands()) {
      found.add(terms.action(program, ActionAliases.normalise(command.action())));
    }
  }

  private void addInstancesOf(Submission.Command command) {
    String name = ActionAliases.normalise(command.action());
    addInstance(IndexTerms.entityOf(name), command.id());
    ActionDeclaration action = program.blueprint().actions().get(name);
    if (action != null) {
      addRefs(new FieldType.RowOf(action.inputs()), command.payload());
    }
  }

  private void addRefs(FieldType type, JsonNode value) {
    if (type instanceof FieldType.Ref ref) {
      addInstance(ref.to(), value.stringValue(null));
    } else if (type instanceof FieldType.ListOf list) {
      value.valueStream().limit(list.maxItems()).forEach(item -> addRefs(list.item(), item));
    } else if (type instanceof FieldType.RowOf row) {
      row.fields().forEach((key, input) -> addRefs(input.type(), value.path(key)));
    }
  }

  private void addTexts(JsonNode value) {
    value.stringValueOpt().map(terms::refusedText).ifPresent(found::add);
    value.forEach(this::addTexts);
  }

  private void addInstance(String entity, @Nullable String id) {
    IdLayout.EntityIds ids = program.layout().entities().get(entity);
    if (ids != null && id != null) {
      found.add(terms.instance(ids.id(), id));
    }
  }

  private void addMention(int entity, @Nullable String id) {
    if (id != null) {
      mentions.put(terms.instance(entity, id), terms.mention(entity, id));
    }
  }
}
