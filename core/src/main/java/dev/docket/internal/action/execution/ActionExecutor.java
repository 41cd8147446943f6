package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.instance.InstanceRecorder;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.RefusalOutline;
import dev.docket.internal.action.record.SeedReplay;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.port.EvidenceStore;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;
import org.axonframework.modelling.command.Aggregate;
import org.axonframework.modelling.command.Repository;

/**
 * Executes requests in the writer. It decides first and applies events afterwards, so a refusal has
 * nothing to undo.
 */
public final class ActionExecutor {
  private final WriterGateway writer;
  private final ExecutionView view;
  private final Repository<Action> actions;
  private final InstanceRecorder instances;
  private final ExternalChecks externalChecks;
  private final EvidenceStore evidence;
  private final Clock clock;
  private final BinaryOperator<String> effectStatus;
  private final RefusalQuota refusals = new RefusalQuota(System::nanoTime);

  private record Execute(PreparedRequest request, Optional<ReceiptKey> slot)
      implements WriterCommand<LongFunction<ActionRecord>> {
    @Override
    public String tenant() {
      return request.actor().tenant();
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }

    @Override
    public long heapBytes() {
      return request.heapBytes();
    }
  }

  private record Append(Attempt attempt) implements WriterCommand<String> {
    @Override
    public String tenant() {
      return attempt.seed().actor().tenant();
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  /** {@code effectStatus} says how an effect stands, given its tenant and id. */
  public ActionExecutor(
      WriterGateway writer,
      ExecutionView view,
      AggregateRepositories aggregates,
      ExternalChecks externalChecks,
      EvidenceStore evidence,
      Clock clock,
      DecisionListener listener,
      BinaryOperator<String> effectStatus) {
    this.writer = writer;
    this.view = view;
    this.actions = aggregates.uncached(Action.class);
    this.instances = new InstanceRecorder(aggregates);
    this.externalChecks = externalChecks;
    this.evidence = evidence;
    this.clock = clock;
    this.effectStatus = effectStatus;
    writer.handle(Execute.class, command -> handle(command.request(), listener));
    writer.handle(Append.class, this::append);
    writer.beforeBatch(
        Execute.class,
        batch -> {
          if (!batch.isEmpty()) {
            view.receipts()
                .prefetch(batch.stream().flatMap(command -> command.slot().stream()).toList());
          }
        });
  }

  public CompletableFuture<ActionRecord> execute(ExecuteActions command) {
    PreparedRequest request = PreparedRequest.of(command.actor(), command.request());
    return writer
        .sendForPosition(new Execute(request, request.slot()))
        .thenApply(committed -> committed.result().apply(committed.position()));
  }

  /**
   * For a handler on the writer's thread: executes a request in that handler's unit of work, which
   * can hold only one.
   */
  public void executeWithin(PreparedRequest request, DecisionListener own) {
    var unused = handle(request, own);
  }

  /** Appends an attempt that changed nothing as a record of its own, and gives its id. */
  CompletableFuture<String> record(Attempt refused) {
    return writer.send(new Append(refused));
  }

  private LongFunction<ActionRecord> handle(PreparedRequest request, DecisionListener listener) {
    StoredRecord earlier = IdempotencyLookup.find(view, request).orElse(null);
    Map<String, String> statuses = new HashMap<>();
    if (earlier != null && !IdempotencyLookup.resumes(request, earlier)) {
      readStatuses(earlier, statuses);
      return position ->
          earlier.toActionRecord(request.actor(), true, id -> requireNonNull(statuses.get(id)));
    }
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    Program program = view.program();
    Submission submission = request.submission(earlier == null ? 0 : earlier.committedCommands());
    var recorder = new SeedRecorder(view, externalChecks, request);
    Decision decision = storeEvidence(request, recorder.decide(submission, now, Trace.OFF));

    ActionRequest sent = request.request();
    var seed =
        new ActionSeed(
            submission,
            request.actor(),
            now,
            program.generation(),
            program.blueprint().revision(),
            sent.source(),
            sent.lineage().correlationId(),
            sent.lineage().causationId(),
            recorder.ids(),
            decision.status() == Status.FAILED ? RecordedReads.NONE : recorder.reads());
    var whole = new Attempt(seed, ActionJournal.of(decision), 0, 0);
    Attempt stored =
        decision.error() == null
            ? whole
            : refusals.fit(whole, program.blueprint().roles(), () -> abridge(request, whole));
    String recordId = earlier == null ? TimeOrderedIds.next(now) : earlier.recordId();
    try {
      append(
          request,
          recordId,
          stored,
          decision,
          () -> statuses.putAll(listener.onDecision(recordId, seed, decision)));
    } catch (RefusedException afterEvents) {
      // To the sequencer a refusal means that nothing was written.
      throw new IllegalStateException(afterEvents);
    }

    if (earlier != null) {
      readStatuses(earlier, statuses);
    }
    List<Attempt> attempts = new ArrayList<>(earlier == null ? List.of() : earlier.attempts());
    attempts.add(whole);
    return position ->
        new StoredRecord(recordId, attempts, position)
            .toActionRecord(request.actor(), false, id -> requireNonNull(statuses.get(id)));
  }

  /** Comes before any event, so that a store which cannot take the documents fails the request. */
  private Decision storeEvidence(PreparedRequest request, Decision decision) {
    if (decision.evidence().isEmpty()) {
      return decision;
    }
    Map<String, byte[]> cited = new LinkedHashMap<>();
    for (ActionRecord.Evidence proof : decision.evidence()) {
      cited.put(proof.sha256(), requireNonNull(request.documents().get(proof.sha256())));
    }
    try {
      evidence.putAll(request.actor().tenant(), cited);
      return decision;
    } catch (RefusedException unavailable) {
      return SeedRecorder.failed(unavailable.problem());
    }
  }

  /**
   * Decides from the seed once more to learn the failed check's values, unless there is no check or
   * that would spend a whole budget again.
   */
  private Attempt abridge(PreparedRequest request, Attempt whole) {
    Program program = view.program();
    RecordedReads reads = whole.seed().reads();
    var trace = new Trace();
    if (whole.journal().canReplay()
        && !requireNonNull(whole.journal().error()).is(ErrorCode.BUDGET_EXCEEDED)) {
      SeedReplay.decide(program.blueprint(), whole.seed(), new SeedState(program, reads), trace);
    }
    if (whole.journal().results().isEmpty()) {
      return RefusalOutline.of(whole, RecordedReads.NONE, trace, null);
    }
    var recorder = new SeedRecorder(view, externalChecks, request);
    SeedReplay.decide(
        program.blueprint(), RefusalOutline.committedSeed(whole), recorder, Trace.OFF);
    RecordedReads own = recorder.reads();
    return RefusalOutline.of(
        whole,
        new RecordedReads(
            own.instances(),
            own.members(),
            own.holders(),
            own.numbers(),
            reads.policies(),
            reads.obstacles()),
        trace,
        null);
  }

  private String append(Append command) {
    Attempt attempt = command.attempt();
    String recordId = TimeOrderedIds.next(attempt.seed().at());
    AggregateRepositories.create(
            actions, () -> new Action(Action.stream(command.tenant(), recordId)))
        .execute(
            record -> {
              record.begin(attempt.seed());
              record.conclude(attempt.journal(), null);
            });
    return recordId;
  }

  private void readStatuses(StoredRecord record, Map<String, String> into) {
    String tenant = record.firstSeed().actor().tenant();
    record
        .collect(ActionJournal::effects)
        .forEach(
            effect -> into.put(effect.effectId(), effectStatus.apply(tenant, effect.effectId())));
  }

  private void append(
      PreparedRequest request,
      String recordId,
      Attempt attempt,
      Decision decision,
      Runnable afterChanges) {
    ActionSeed seed = attempt.seed();
    String tenant = request.actor().tenant();
    StreamId stream = Action.stream(tenant, recordId);
    Aggregate<Action> action =
        seed.request().first() == 0
            ? AggregateRepositories.create(actions, () -> new Action(stream))
            : actions.load(stream.encode());
    action.execute(record -> record.begin(seed));
    instances.record(view.program(), tenant, decision, recordId);
    afterChanges.run();
    String key = request.request().idempotencyKey();
    ActionReceipt receipt =
        key == null
            ? null
            : new ActionReceipt(request.actor().id(), key, request.fingerprint(), recordId);
    action.execute(record -> record.conclude(attempt.journal(), receipt));
  }
}
