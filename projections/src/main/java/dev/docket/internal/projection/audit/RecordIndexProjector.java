package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;

import dev.docket.action.Status;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.audit.PostingTable.Posting;
import dev.docket.internal.projection.audit.PostingTable.SortKey;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.Projector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Collects each attempt's terms from its events, and adds them to the index when its journal
 * arrives.
 */
final class RecordIndexProjector implements Projector {
  private static final int MAX_PENDING = 20_000;

  private final PostingTable postings;
  private final Consumer<List<Posting>> write;
  private final LogReader log;
  private final LongFunction<Program> programs;
  private final List<Posting> pending = new ArrayList<>();
  private @Nullable AttemptTerms attempt;
  private SortKey sortKey = new SortKey(0, 0);

  RecordIndexProjector(
      PostingTable postings, Consumer<List<Posting>> write, LogReader log, ProgramCache programs) {
    this.postings = postings;
    this.write = write;
    this.log = log;
    this.programs = generation -> programs.generation(log, generation);
  }

  @Override
  public void apply(LoggedEvent event) {
    var terms = new IndexTerms(event.tenant());
    if (event.payload() instanceof ActionSeed) {
      attempt = new AttemptTerms(event, programs);
      sortKey = sortKey(event);
      if (event.sequence() > 0) {
        flush();
        sortKey = sortKey(LogFormat.CODEC.decode(log.stream(event.stream().encode(), 0, 1).get(0)));
      }
    } else if (event.payload() instanceof MigratedValues migrated) {
      var key = new SortKey(LogEntry.micros(event.time()), event.position());
      add(
          migrated.values().keySet().stream()
              .map(id -> new Posting(terms.migrated(migrated.entity(), id), key))
              .distinct()
              .toList());
    } else if (event.payload() instanceof ErasureEvent.Completed) {
      flush();
      long erased = Long.parseLong(event.stream().parts().get(0));
      postings.delete(List.of(unfinished(log.placeOf(event.tenant(), erased))));
    } else {
      requireNonNull(attempt).add(event);
      if (event.payload() instanceof InstanceEvent.Erased) {
        pending.add(unfinished(event.place()));
      } else if (event.payload() instanceof ActionJournal journal) {
        finishAttempt(terms, event, journal.status());
      }
    }
  }

  /** Inserts in the order of the primary key, so that each index page is touched once. */
  @Override
  public void flush() {
    pending.sort(Comparator.comparing(Posting::term));
    write.accept(pending);
    pending.clear();
  }

  /**
   * Only a partial record can be resumed, and it stays partial until an attempt commits the rest.
   */
  private void finishAttempt(IndexTerms terms, LoggedEvent journal, Status status) {
    Set<UUID> found = requireNonNull(attempt).terms();
    boolean resumed = journal.sequence() > 1;
    if (!resumed || status == Status.COMMITTED) {
      found.add(terms.status(status));
    }

    List<Posting> posted = found.stream().map(term -> new Posting(term, sortKey)).toList();

    if (resumed) {
      postings.delete(posted);
      if (status == Status.COMMITTED) {
        postings.delete(List.of(new Posting(terms.status(Status.PARTIAL), sortKey)));
      }
    }
    add(posted);
  }

  private static Posting unfinished(long erased) {
    return new Posting(IndexTerms.unfinishedErasure(), new SortKey(0, erased));
  }

  private void add(List<Posting> posted) {
    pending.addAll(posted);
    if (pending.size() >= MAX_PENDING) {
      flush();
    }
  }

  private static SortKey sortKey(LoggedEvent seed) {
    return new SortKey(LogEntry.micros(((ActionSeed) seed.payload()).at()), seed.position());
  }
}
