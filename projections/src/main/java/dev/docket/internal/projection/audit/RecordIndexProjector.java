package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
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
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.audit.PostingTable.Posting;
import dev.docket.internal.projection.audit.PostingTable.SortKey;
import dev.docket.internal.projection.engine.Projector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Collects each attempt's terms from its events, and adds them to the index when its journal
 * arrives.
 */
final class RecordIndexProjector implements Projector {
  private static final int MAX_PENDING = 20_000;

  private final PostingTable postings;
  private final LongFunction<Program> programs;
  private final List<Posting> pending = new ArrayList<>();
  private final Set<UUID> found = new HashSet<>();
  private Program program = Program.NONE;
  private SortKey sortKey = new SortKey(0, 0);

  RecordIndexProjector(PostingTable postings, LongFunction<Program> programs) {
    this.postings = postings;
    this.programs = programs;
  }

  @Override
  public void apply(LoggedEvent event) {
    var terms = new IndexTerms(event.tenant());
    if (event.payload() instanceof ActionSeed seed) {
      program = programs.apply(seed.generation());
      sortKey = new SortKey(LogEntry.micros(seed.at()), event.position());
      if (event.sequence() == 0) {
        addRequestTerms(terms, recordId(event), seed);
      } else {
        flush();
        sortKey = postings.find(terms.resumable(recordId(event)), 1).get(0);
      }
    } else if (event.payload() instanceof InstanceEvent change) {
      InstanceStream stream = InstanceStream.of(event.stream());
      found.add(terms.instance(stream.entityId(), stream.id()));
      found.add(terms.action(program, change.action()));
    } else if (event.payload() instanceof ActionJournal journal) {
      Explanation.Check failed = journal.abridged() == null ? null : journal.abridged().check();
      if (failed != null && failed.entity() != null) {
        addInstanceTerm(terms, failed.entity(), failed.id());
      }
      finishAttempt(terms, event, journal.status());
    }
  }

  /** Inserts in the order of the primary key, so that each index page is touched once. */
  @Override
  public void flush() {
    pending.sort(Comparator.comparing(Posting::term));
    postings.insert(pending);
    pending.clear();
  }

  private void addRequestTerms(IndexTerms terms, String recordId, ActionSeed seed) {
    found.add(terms.any());
    found.add(terms.actor(seed.actor().id()));
    found.add(terms.correlation(requireNonNullElse(seed.correlationId(), recordId)));
    if (seed.causationId() != null) {
      found.add(terms.causation(seed.causationId()));
    }
    for (Submission.Command command : seed.request().commands()) {
      String name = ActionAliases.normalise(command.action());
      found.add(terms.action(program, name));
      addInstanceTerm(terms, IndexTerms.entityOf(name), command.id());
      ActionDeclaration action = program.blueprint().actions().get(name);
      if (action != null) {
        addRefTerms(terms, new FieldType.RowOf(action.inputs()), command.payload());
      }
    }
  }

  private void addRefTerms(IndexTerms terms, FieldType type, JsonNode value) {
    if (type instanceof FieldType.Ref ref) {
      addInstanceTerm(terms, ref.to(), value.stringValue(null));
    } else if (type instanceof FieldType.ListOf list) {
      value
          .valueStream()
          .limit(list.maxItems())
          .forEach(item -> addRefTerms(terms, list.item(), item));
    } else if (type instanceof FieldType.RowOf row) {
      row.fields().forEach((key, input) -> addRefTerms(terms, input.type(), value.path(key)));
    }
  }

  private void addInstanceTerm(IndexTerms terms, String entity, @Nullable String id) {
    IdLayout.EntityIds ids = program.layout().entities().get(entity);
    if (ids != null && id != null) {
      found.add(terms.instance(ids.id(), id));
    }
  }

  /**
   * Only a partial record can be resumed, and it stays partial until an attempt commits the rest.
   */
  private void finishAttempt(IndexTerms terms, LoggedEvent journal, Status status) {
    boolean resumed = journal.sequence() > 1;
    if (!resumed || status == Status.COMMITTED) {
      found.add(terms.status(status));
    }
    if (!resumed && status == Status.PARTIAL) {
      found.add(terms.resumable(recordId(journal)));
    }
    List<Posting> posted = found.stream().map(term -> new Posting(term, sortKey)).toList();
    found.clear();
    if (resumed) {
      postings.delete(posted);
      if (status == Status.COMMITTED) {
        postings.delete(List.of(new Posting(terms.status(Status.PARTIAL), sortKey)));
      }
    }
    pending.addAll(posted);
    if (pending.size() >= MAX_PENDING) {
      flush();
    }
  }

  private static String recordId(LoggedEvent event) {
    return event.stream().parts().get(0);
  }
}
