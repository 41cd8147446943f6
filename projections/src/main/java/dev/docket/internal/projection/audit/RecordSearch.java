package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.SearchRecords;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Roles;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.audit.PostingTable.SortKey;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.request.AuditPaging;
import dev.docket.internal.request.QueryRefusals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists a tenant's records for its auditors, and their own for everyone else. */
public record RecordSearch(
    ReadStore store, ProgramCache programs, AsyncReadModelRunner asyncModels, RecordIndex index) {
  private static final Pattern CURSOR = Pattern.compile("(-?[0-9]{1,18})_([0-9]{1,18})");
  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

  public SearchRecords.Page search(SearchRecords query) {
    RecordFilter filter = query.filter();
    if (!asksForOwn(query)) {
      query.actor().require(Roles.AUDITOR);
    }
    long fromMicros = micros(requireNonNullElse(filter.from(), EARLIEST));
    SortKey before = before(micros(requireNonNullElse(filter.to(), LATEST)), query.after());
    return asyncModels.read(
        index,
        (snapshot, version) -> {
          String tenant = query.actor().tenant();
          List<UUID> terms = terms(snapshot, new IndexTerms(tenant), filter);
          var postings = new PostingTable(snapshot.sql(), version);
          List<SortKey> found = postings.find(terms, fromMicros, before, query.limit() + 1);
          SortKey last = found.size() > query.limit() ? found.get(query.limit() - 1) : null;
          LogReader log = snapshot.withFixedPlans().log().of(tenant);
          return new SearchRecords.Page(
              found.stream()
                  .limit(query.limit())
                  .map(sortKey -> RecordSummaries.of(read(log, sortKey)))
                  .filter(record -> record.dryRun() == null || query.actor().has(Roles.AUDITOR))
                  .toList(),
              last == null ? null : last.timeMicros() + "_" + last.position());
        });
  }

  /** A filter by action or instance would tell a requester where a {@code then} went. */
  private static boolean asksForOwn(SearchRecords query) {
    RecordFilter filter = query.filter();
    return filter.equals(
        new RecordFilter(
            query.actor().id(),
            null,
            null,
            null,
            filter.status(),
            null,
            null,
            filter.from(),
            filter.to()));
  }

  public GetCausalChain.Chain chain(GetCausalChain query) {
    query.actor().require(Roles.AUDITOR);
    return asyncModels.read(
        index,
        (snapshot, version) ->
            CausalChainReader.of(query, snapshot.withFixedPlans(), programs, version));
  }

  static StoredRecord read(LogReader log, SortKey sortKey) {
    return StoredRecord.read(log, log.at(sortKey.position()).orElseThrow());
  }

  /** Returns the filter's terms, ordered from the rarest kind to the commonest. */
  private List<UUID> terms(ReadSnapshot snapshot, IndexTerms terms, RecordFilter filter) {
    List<UUID> all = new ArrayList<>();
    Optional.ofNullable(filter.causationId()).map(terms::causation).ifPresent(all::add);
    Optional.ofNullable(filter.correlationId()).map(terms::correlation).ifPresent(all::add);
    if (filter.entity() != null) {
      IdLayout.EntityIds ids =
          lastWithEntity(snapshot, filter.entity()).layout().entities().get(filter.entity());
      if (ids == null) {
        throw ErrorCode.REQUEST_INVALID.refusal(
            "No program has had the entity " + QueryRefusals.quote(filter.entity()) + ".");
      }
      all.add(terms.instance(ids.id(), requireNonNull(filter.id())));
    }
    Optional.ofNullable(filter.actor()).map(terms::actor).ifPresent(all::add);
    Optional.ofNullable(filter.action())
        .map(ActionAliases::normalise)
        .map(action -> terms.action(lastWithAction(snapshot, action), action))
        .ifPresent(all::add);
    if (filter.status() != null) {
      all.add(
          filter.status() == Status.COMMITTED ? all.size() : Math.min(1, all.size()),
          terms.status(filter.status()));
    }
    return all.isEmpty() ? List.of(terms.any()) : all;
  }

  /** A request may have named an action that no program had. */
  private Program lastWithAction(ReadSnapshot snapshot, String action) {
    Program found =
        lastWith(snapshot, program -> program.blueprint().actions().containsKey(action));
    return found.generation() > 0 ? found : lastWithEntity(snapshot, IndexTerms.entityOf(action));
  }

  private Program lastWithEntity(ReadSnapshot snapshot, String entity) {
    return lastWith(snapshot, program -> program.layout().entities().containsKey(entity));
  }

  /** Finds the newest program that has a name, so that a former name still finds its records. */
  private Program lastWith(ReadSnapshot snapshot, Predicate<Program> hasName) {
    return programs.lastWith(snapshot.log(), snapshot.program(), hasName);
  }

  private static SortKey before(long toMicros, @Nullable String cursor) {
    if (cursor != null) {
      Matcher parts = CURSOR.matcher(cursor);
      if (!parts.matches()) {
        throw AuditPaging.invalidCursor();
      }
      if (Long.parseLong(parts.group(1)) < toMicros) {
        return new SortKey(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)));
      }
    }
    return new SortKey(toMicros, 0);
  }

  /** Rounded up, since records have whole microseconds and a range includes only its start. */
  private static long micros(Instant time) {
    return LogEntry.micros(
        time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time.plusNanos(999));
  }
}
