package dev.docket.records;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.Pages;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.SearchRecords;
import dev.docket.decision.Aliases;
import dev.docket.deployment.Layout;
import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.format.Format;
import dev.docket.identity.Roles;
import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
import dev.docket.log.StreamId;
import dev.docket.query.InvalidQuery;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import dev.docket.readmodel.TrailingModels;
import dev.docket.record.StoredRecord;
import dev.docket.records.Postings.Place;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists a tenant's records for its auditors. */
public final class RecordSearch {
  private static final Pattern CURSOR = Pattern.compile("(-?[0-9]{1,18})_([0-9]{1,18})");
  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

  private final Store store;
  private final Programs programs;
  private final TrailingModels trailing;
  private final RecordIndex index;

  public RecordSearch(Store store, Programs programs, TrailingModels trailing, RecordIndex index) {
    this.store = store;
    this.programs = programs;
    this.trailing = trailing;
    this.index = index;
  }

  public SearchRecords.Page search(SearchRecords query) {
    query.actor().require(Roles.AUDITOR);
    RecordFilter filter = query.filter();
    long fromMicros = micros(requireNonNullElse(filter.from(), EARLIEST));
    Place before = before(micros(requireNonNullElse(filter.to(), LATEST)), query.after());
    return trailing.read(
        index,
        store.read(Snapshot::position),
        (snapshot, edition) -> {
          String tenant = query.actor().tenant();
          List<Place> found =
              new Postings(snapshot.sql(), edition)
                  .find(
                      terms(snapshot, new Terms(tenant), filter),
                      fromMicros,
                      before,
                      query.limit() + 1);
          Place last = found.size() > query.limit() ? found.get(query.limit() - 1) : null;
          return new SearchRecords.Page(
              found.stream()
                  .limit(query.limit())
                  .map(place -> RecordSummary.of(read(snapshot.log(), tenant, place)))
                  .toList(),
              last == null ? null : last.timeMicros() + "_" + last.position());
        });
  }

  public GetCausalChain.Chain chain(GetCausalChain query) {
    query.actor().require(Roles.AUDITOR);
    return trailing.read(
        index,
        store.read(Snapshot::position),
        (snapshot, edition) -> CausalChain.of(query, snapshot, programs, edition));
  }

  static StoredRecord read(LogReader log, String tenant, Place place) {
    String recordId =
        StreamId.parse(log.at(place.position()).orElseThrow().stream()).parts().get(0);
    return StoredRecord.read(log, Format.CODEC, tenant, recordId).orElseThrow();
  }

  /** Returns the filter's terms, ordered from the rarest kind to the commonest. */
  private List<UUID> terms(Snapshot snapshot, Terms terms, RecordFilter filter) {
    List<UUID> all = new ArrayList<>();
    Optional.ofNullable(filter.causationId()).map(terms::causation).ifPresent(all::add);
    Optional.ofNullable(filter.correlationId()).map(terms::correlation).ifPresent(all::add);
    if (filter.entity() != null) {
      Layout.EntityIds ids =
          lastWith(snapshot, filter.entity()).layout().entities().get(filter.entity());
      if (ids == null) {
        throw ErrorCode.REQUEST_INVALID.refusal(
            "No program has had the entity " + InvalidQuery.quote(filter.entity()) + ".");
      }
      all.add(terms.instance(ids.id(), requireNonNull(filter.id())));
    }
    Optional.ofNullable(filter.actor()).map(terms::actor).ifPresent(all::add);
    Optional.ofNullable(filter.action())
        .map(Aliases::normalise)
        .map(action -> terms.action(lastWith(snapshot, Terms.entityOf(action)), action))
        .ifPresent(all::add);
    if (filter.status() != null) {
      all.add(
          filter.status() == Status.COMMITTED ? all.size() : Math.min(1, all.size()),
          terms.status(filter.status()));
    }
    return all.isEmpty() ? List.of(terms.any()) : all;
  }

  /**
   * Finds the newest program that has an entity of this name, so that a former name still finds its
   * records.
   */
  private Program lastWith(Snapshot snapshot, String entity) {
    Program program = snapshot.program();
    while (program.generation() > 0 && !program.layout().entities().containsKey(entity)) {
      program = programs.generation(snapshot.log(), program.generation() - 1);
    }
    return program;
  }

  private static Place before(long toMicros, @Nullable String cursor) {
    if (cursor != null) {
      Matcher parts = CURSOR.matcher(cursor);
      if (!parts.matches()) {
        throw Pages.foreignCursor();
      }
      if (Long.parseLong(parts.group(1)) < toMicros) {
        return new Place(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)));
      }
    }
    return new Place(toMicros, 0);
  }

  /** Rounded up, since records have whole microseconds and a range includes only its start. */
  private static long micros(Instant time) {
    return LogEntry.micros(
        time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time.plusNanos(999));
  }
}
