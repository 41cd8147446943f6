package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionResult;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Roles;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.ChoiceMapping;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.request.AuditPaging;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads an instance's history from the end of its own stream, so a page costs the same however long
 * the stream is.
 */
public record InstanceHistoryReader(ReadStore store, ProgramCache programs) {
  /** A page ends early, with a cursor, once its events hold this much. */
  private static final long MAX_PAGE_BYTES = 4 << 20;

  public GetInstanceHistory.Page read(GetInstanceHistory query) {
    query.actor().require(Roles.AUDITOR);
    if (query.after() != null && !query.after().matches("[0-9]{1,18}")) {
      throw AuditPaging.invalidCursor();
    }
    long below = query.after() == null ? Long.MAX_VALUE : Long.parseLong(query.after());
    return store.read(snapshot -> page(snapshot.withFixedPlans(), query, below));
  }

  private GetInstanceHistory.Page page(
      ReadSnapshot snapshot, GetInstanceHistory query, long below) {
    String tenant = query.actor().tenant();
    EntityCodec current = entity(snapshot, query.entity());
    Row row =
        Optional.of(query.id())
            .filter(FieldConstraints::isStorable)
            .flatMap(id -> find(InstanceReadModel.state(snapshot, tenant), current.entity(), id))
            .orElseThrow(
                () -> ErrorCode.NOT_FOUND.refusal("There has never been such an instance."));
    String stream = new InstanceStream(tenant, current.id(), row.id()).streamId().encode();
    List<GetInstanceHistory.Version> versions = new ArrayList<>();
    long version = Math.min(row.version(), below - 1);
    for (long bytes = 0;
        version > 0 && versions.size() < query.limit() && bytes < MAX_PAGE_BYTES;
        version--) {
      LogEntry entry = snapshot.log().stream(stream, version - 1, 1).get(0);
      versions.add(
          describe(
              snapshot.log(), snapshot.program(), current.id(), LogFormat.CODEC.decode(entry)));
      bytes += entry.payloadBytes();
    }
    return new GetInstanceHistory.Page(
        current.entity().name(),
        query.id(),
        versions,
        List.of(),
        version > 0 ? Long.toString(version + 1) : null);
  }

  /** Finds an entity of the program in force by its present or a former name. */
  private EntityCodec entity(ReadSnapshot snapshot, String name) {
    Program named =
        programs.lastWith(
            snapshot.log(),
            snapshot.program(),
            program -> program.blueprint().entities().containsKey(name));
    return Optional.ofNullable(named.blueprint().entities().get(name))
        .flatMap(entity -> snapshot.program().codec(named.codec(entity).id()))
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.refusal(
                    "The program in force has no entity " + QueryRefusals.quote(name) + "."));
  }

  private static Optional<Row> find(State state, Entity entity, String id) {
    return UnicodeText.spellings(id).stream()
        .flatMap(spelling -> state.find(entity, spelling).stream())
        .findFirst();
  }

  private GetInstanceHistory.Version describe(
      LogReader log, Program today, int entity, LoggedEvent event) {
    String recordId = requireNonNull(event.metadata().record());
    Attempt attempt =
        StoredRecord.read(log, event.tenant(), recordId).orElseThrow().attempts().stream()
            .filter(each -> each.journalPosition() > event.position())
            .findFirst()
            .orElseThrow();
    ActionSeed seed = attempt.seed();
    var renames = new Renames(programs.generation(log, seed.generation()), today);
    EntityCodec original = renames.from().codec(entity).orElseThrow();
    var change = (InstanceEvent) event.payload();
    String action =
        renames.action(change.action()).map(ActionDeclaration::name).orElse(change.action());
    return new GetInstanceHistory.Version(
        event.sequence() + 1,
        change instanceof InstanceEvent.Created
            ? "created"
            : change instanceof InstanceEvent.Changed
                ? "changed"
                : change instanceof InstanceEvent.Erased ? "erased" : "deleted",
        recordId,
        seed.actor().id(),
        action,
        action.equals(change.action()) ? null : change.action(),
        seed.at(),
        event.time(),
        event.position() + event.metadata().left(),
        LoggedChange.of(log, original, seed, event).stream()
            .map(logged -> rename(logged, original.entity(), renames))
            .toList(),
        evidence(attempt, change.action(), InstanceStream.of(event.stream()).id()));
  }

  /** The documents that came with one action on one instance, among all of an attempt's. */
  private static List<ActionRecord.Evidence> evidence(Attempt attempt, String action, String id) {
    Submission request = attempt.seed().request();
    List<ActionResult> results = attempt.journal().results();
    Set<String> digests =
        IntStream.range(0, results.size())
            .filter(i -> results.get(i).action().equals(action) && results.get(i).id().equals(id))
            .mapToObj(i -> request.commands().get(request.first() + i))
            .flatMap(command -> command.evidence().values().stream())
            .map(Submission.Document::sha256)
            .collect(toSet());
    return attempt.journal().evidence().stream()
        .filter(document -> digests.contains(document.sha256()))
        .distinct()
        .toList();
  }

  private static GetInstanceHistory.Change rename(
      LoggedChange change, Entity original, Renames renames) {
    Optional<String> name = renames.field(original, change.field()).map(Field::name);
    ChoiceMapping choices = renames.choices(original, change.field());
    return new GetInstanceHistory.Change(
        name.orElse(change.field().name()),
        AnyValue.of(choices.renameWire(change.before())),
        AnyValue.of(choices.renameWire(change.after())),
        name.isEmpty());
  }
}
