package dev.docket.records;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.FieldType;
import dev.docket.decision.Aliases;
import dev.docket.decision.Submission;
import dev.docket.deployment.Layout;
import dev.docket.deployment.Program;
import dev.docket.explanation.Explanation;
import dev.docket.instance.InstanceEvent;
import dev.docket.instance.InstanceStream;
import dev.docket.log.LogEntry;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Keeper;
import dev.docket.record.ActionJournal;
import dev.docket.record.ActionSeed;
import dev.docket.records.Postings.Place;
import dev.docket.records.Postings.Posting;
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
final class RecordKeeper implements Keeper {
  private static final int MAX_PENDING = 20_000;

  private final Postings postings;
  private final LongFunction<Program> programs;
  private final List<Posting> pending = new ArrayList<>();
  private final Set<UUID> found = new HashSet<>();
  private Program program = Program.NONE;
  private Place place = new Place(0, 0);

  RecordKeeper(Postings postings, LongFunction<Program> programs) {
    this.postings = postings;
    this.programs = programs;
  }

  @Override
  public void apply(Recorded event) {
    var terms = new Terms(event.tenant());
    if (event.payload() instanceof ActionSeed seed) {
      program = programs.apply(seed.generation());
      place = new Place(LogEntry.micros(seed.at()), event.position());
      if (event.sequence() == 0) {
        noteRequest(terms, recordId(event), seed);
      } else {
        flush();
        place = postings.find(terms.resumable(recordId(event)), 1).get(0);
      }
    } else if (event.payload() instanceof InstanceEvent change) {
      InstanceStream stream = InstanceStream.of(event.stream());
      found.add(terms.instance(stream.entityId(), stream.id()));
      found.add(terms.action(program, change.action()));
    } else if (event.payload() instanceof ActionJournal journal) {
      Explanation.Check failed = journal.abridged() == null ? null : journal.abridged().check();
      if (failed != null && failed.entity() != null) {
        noteInstance(terms, failed.entity(), failed.id());
      }
      conclude(terms, event, journal.status());
    }
  }

  /** Inserts in the order of the primary key, so that each index page is touched once. */
  @Override
  public void flush() {
    pending.sort(Comparator.comparing(Posting::term));
    postings.insert(pending);
    pending.clear();
  }

  private void noteRequest(Terms terms, String recordId, ActionSeed seed) {
    found.add(terms.any());
    found.add(terms.actor(seed.actor().id()));
    found.add(terms.correlation(requireNonNullElse(seed.correlationId(), recordId)));
    if (seed.causationId() != null) {
      found.add(terms.causation(seed.causationId()));
    }
    for (Submission.Order order : seed.request().commands()) {
      String name = Aliases.normalise(order.action());
      found.add(terms.action(program, name));
      noteInstance(terms, Terms.entityOf(name), order.id());
      ActionDeclaration action = program.blueprint().actions().get(name);
      if (action != null) {
        noteRefs(terms, new FieldType.RowOf(action.inputs()), order.payload());
      }
    }
  }

  private void noteRefs(Terms terms, FieldType type, JsonNode value) {
    if (type instanceof FieldType.Ref ref) {
      noteInstance(terms, ref.to(), value.stringValue(null));
    } else if (type instanceof FieldType.ListOf list) {
      value
          .valueStream()
          .limit(list.maxItems())
          .forEach(item -> noteRefs(terms, list.item(), item));
    } else if (type instanceof FieldType.RowOf row) {
      row.fields().forEach((key, input) -> noteRefs(terms, input.type(), value.path(key)));
    }
  }

  private void noteInstance(Terms terms, String entity, @Nullable String id) {
    Layout.EntityIds ids = program.layout().entities().get(entity);
    if (ids != null && id != null) {
      found.add(terms.instance(ids.id(), id));
    }
  }

  /**
   * Only a partial record can be resumed, and it stays partial until an attempt commits the rest.
   */
  private void conclude(Terms terms, Recorded journal, Status status) {
    boolean resumed = journal.sequence() > 1;
    if (!resumed || status == Status.COMMITTED) {
      found.add(terms.status(status));
    }
    if (!resumed && status == Status.PARTIAL) {
      found.add(terms.resumable(recordId(journal)));
    }
    List<Posting> posted = found.stream().map(term -> new Posting(term, place)).toList();
    found.clear();
    if (resumed) {
      postings.delete(posted);
      if (status == Status.COMMITTED) {
        postings.delete(List.of(new Posting(terms.status(Status.PARTIAL), place)));
      }
    }
    pending.addAll(posted);
    if (pending.size() >= MAX_PENDING) {
      flush();
    }
  }

  private static String recordId(Recorded event) {
    return event.stream().parts().get(0);
  }
}
