package dev.docket.internal.store.erasure;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.ListErasures.Erasure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists a log's erasures, and repeats a list on a store that was restored from an older backup. */
public final class ErasureList {
  private static final Set<String> ERASED =
      LogFormat.CODEC.namesOf(List.of(InstanceEvent.Erased.class));

  /** What repeating an erasure came to. */
  public enum Result {
    ERASED,
    ALREADY_ERASED,
    NOT_IN_STORE
  }

  private ErasureList() {}

  public static ListErasures.Answer of(JobConnection job, ProgramCache programs) {
    LogReader log = job.log();
    Program today = programs.latest(log);
    List<Erasure> erasures = new ArrayList<>();
    log.forEach(
        0,
        log.head(),
        ERASED,
        entry -> {
          LoggedEvent event = LogFormat.CODEC.decode(entry);
          InstanceStream subject = InstanceStream.of(event.stream());
          EntityCodec codec =
              today
                  .codec(subject.entityId())
                  .or(() -> programs.of(log, event).codec(subject.entityId()))
                  .orElseThrow();
          erasures.add(
              new Erasure(
                  subject.tenant(),
                  codec.entity().name(),
                  subject.id(),
                  requireNonNull(event.metadata().record()),
                  event.time()));
        });
    List<String> removed = new ArrayList<>();
    for (LogEntry entry : log.wholeStream(RemovalEvent.STREAM.encode())) {
      if (LogFormat.CODEC.decode(entry).payload() instanceof RemovalEvent.Started started
          && started.forGood()) {
        removed.add(started.tenant());
      }
    }
    erasures.removeIf(erasure -> removed.contains(erasure.tenant()));
    return new ListErasures.Answer(marks(today), erasures, removed);
  }

  /** Refuses a program that would leave in place what the list's program erased. */
  public static void requireMarks(ListErasures.Answer list, Program program) {
    List<String> missing = new ArrayList<>(list.personal());
    missing.removeAll(marks(program));
    if (!missing.isEmpty()) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "The store's program does not mark %s as personal, as the list's does. Deploy the newer program first."
              .formatted(Json.text(missing.get(0))));
    }
  }

  /**
   * Erases a subject again, whatever its roles and rules now say, unless the store has the record
   * that did so.
   *
   * @param trusted takes requests from the system
   */
  public static Result repeat(Erasure erasure, ReadStore store, Docket trusted) {
    Optional<Result> needless = store.read(snapshot -> reasonToSkip(erasure, snapshot));
    if (needless.isPresent()) {
      return needless.get();
    }
    var request =
        ActionRequest.of(ActionCommand.of(erasure.entity() + ".erase", erasure.id(), Map.of()))
            .withKey(
                "erasure-"
                    + CanonicalJson.digest(
                        Json.tree(List.of(erasure.recordId(), erasure.entity(), erasure.id()))))
            .withLineage(new ActionRequest.Lineage(null, erasure.recordId()));
    ActionRecord record =
        trusted.call(
            new ExecuteActions(Actor.of(Roles.SYSTEM, erasure.tenant(), Roles.RESTORER), request));
    if (record.error() != null) {
      throw new RefusedException(record.error());
    }
    return record.deduped() ? Result.ALREADY_ERASED : Result.ERASED;
  }

  private static Optional<Result> reasonToSkip(Erasure erasure, ReadSnapshot snapshot) {
    LogReader log = snapshot.log().of(erasure.tenant());
    if (StoredRecord.read(log, erasure.tenant(), erasure.recordId())
        .filter(
            record ->
                record.erasures(log).stream()
                    .anyMatch(
                        position ->
                            InstanceStream.of(
                                    StreamId.parse(log.at(position).orElseThrow().stream()))
                                .id()
                                .equals(erasure.id())))
        .isPresent()) {
      return Optional.of(Result.ALREADY_ERASED);
    }
    Entity entity = snapshot.program().blueprint().entities().get(erasure.entity());
    if (entity == null) {
      throw ErrorCode.NOT_FOUND.refusal("The store's program has no such entity.");
    }
    return InstanceReadModel.state(snapshot, erasure.tenant())
            .find(entity, erasure.id())
            .isPresent()
        ? Optional.empty()
        : Optional.of(Result.NOT_IN_STORE);
  }

  private static List<String> marks(Program program) {
    PersonalMarks.Declared declared = program.blueprint().personal().declared();
    return Stream.concat(declared.values().keySet().stream(), declared.retired().keySet().stream())
        .sorted()
        .toList();
  }
}
