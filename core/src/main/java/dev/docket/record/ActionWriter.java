package dev.docket.record;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.decision.Advice;
import dev.docket.decision.Decision;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
import dev.docket.deployment.EntityCodec;
import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.instance.Instance;
import dev.docket.instance.InstanceStream;
import dev.docket.log.StreamId;
import dev.docket.port.EvidenceStore;
import dev.docket.receipt.ReceiptSlot;
import dev.docket.writer.Aggregates;
import dev.docket.writer.Writer;
import dev.docket.writer.WriterCommand;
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
public final class ActionWriter {
  private final Writer writer;
  private final View view;
  private final Repository<Action> actions;
  private final Repository<Instance> instances;
  private final Advice advice;
  private final EvidenceStore evidence;
  private final Clock clock;
  private final BinaryOperator<String> effectStatus;
  private final RefusalQuota refusals = new RefusalQuota(System::nanoTime);

  private record Execute(PreparedRequest request, Optional<ReceiptSlot> slot)
      implements WriterCommand<ActionRecord> {
    @Override
    public String tenant() {
      return request.actor().tenant();
    }

    @Override
    public boolean mayRunAhead() {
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
    public boolean mayRunAhead() {
      return true;
    }
  }

  /** {@code effectStatus} says how an effect stands, given its tenant and id. */
  public ActionWriter(
      Writer writer,
      View view,
      Aggregates aggregates,
      Advice advice,
      EvidenceStore evidence,
      Clock clock,
      Sequel sequel,
      BinaryOperator<String> effectStatus) {
    this.writer = writer;
    this.view = view;
    this.actions = aggregates.uncached(Action.class);
    this.instances = aggregates.cached(Instance.class);
    this.advice = advice;
    this.evidence = evidence;
    this.clock = clock;
    this.effectStatus = effectStatus;
    writer.handleWithPosition(Execute.class, command -> handle(command.request(), sequel));
    writer.handle(Append.class, this::append);
    writer.beforeBatch(
        Execute.class,
        batch -> {
          if (!batch.isEmpty()) {
            view.receipts()
                .expect(batch.stream().flatMap(command -> command.slot().stream()).toList());
          }
        });
  }

  public CompletableFuture<ActionRecord> execute(ExecuteActions command) {
    PreparedRequest request = PreparedRequest.of(command.actor(), command.request());
    return writer.send(new Execute(request, request.slot()));
  }

  /**
   * For a handler on the writer's thread: executes a request in that handler's unit of work, which
   * can hold only one.
   */
  public void executeWithin(PreparedRequest request, Sequel own) {
    var unused = handle(request, own);
  }

  /** Appends an attempt that changed nothing as a record of its own, and gives its id. */
  CompletableFuture<String> record(Attempt refused) {
    return writer.send(new Append(refused));
  }

  private LongFunction<ActionRecord> handle(PreparedRequest request, Sequel follower) {
    StoredRecord earlier = Precedent.find(view, request).orElse(null);
    Map<String, String> statuses = new HashMap<>();
    if (earlier != null && !Precedent.resumes(request, earlier)) {
      readStatuses(earlier, statuses);
      return position ->
          earlier.view(request.actor(), true, id -> requireNonNull(statuses.get(id)));
    }
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    Program program = view.program();
    Submission submission = request.submission(earlier == null ? 0 : earlier.committedCommands());
    var recorder = new Recorder(view, advice, request);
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
            decision.status() == Status.FAILED ? Reads.NONE : recorder.reads());
    var whole = new Attempt(seed, ActionJournal.of(decision), 0, 0);
    Attempt stored =
        decision.error() == null
            ? whole
            : refusals.fit(whole, program.blueprint().roles(), () -> abridge(request, whole));
    String recordId = earlier == null ? Ids.next(now) : earlier.recordId();
    try {
      append(
          request,
          recordId,
          stored,
          decision,
          () -> statuses.putAll(follower.follow(recordId, seed, decision)));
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
            .view(request.actor(), false, id -> requireNonNull(statuses.get(id)));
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
      return Recorder.failed(unavailable.problem());
    }
  }

  /**
   * Decides from the seed once more to learn the failed check's values, unless there is no check or
   * that would spend a whole budget again.
   */
  private Attempt abridge(PreparedRequest request, Attempt whole) {
    Program program = view.program();
    Reads reads = whole.seed().reads();
    var trace = new Trace();
    if (whole.journal().canReplay()
        && !requireNonNull(whole.journal().error()).is(ErrorCode.BUDGET_EXCEEDED)) {
      Replay.decide(program.blueprint(), whole.seed(), new SeedState(program, reads), trace);
    }
    if (whole.journal().results().isEmpty()) {
      return Abridgement.of(whole, Reads.NONE, trace, null);
    }
    var recorder = new Recorder(view, advice, request);
    Replay.decide(program.blueprint(), Abridgement.committedSeed(whole), recorder, Trace.OFF);
    Reads own = recorder.reads();
    return Abridgement.of(
        whole,
        new Reads(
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
    String recordId = Ids.next(attempt.seed().at());
    Aggregates.create(actions, () -> new Action(Action.stream(command.tenant(), recordId)))
        .execute(
            record -> {
              record.begin(attempt.seed());
              record.conclude(attempt.journal(), null);
            });
    return recordId;
  }

  private void readStatuses(StoredRecord record, Map<String, String> into) {
    String tenant = record.first().actor().tenant();
    record
        .all(ActionJournal::effects)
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
            ? Aggregates.create(actions, () -> new Action(stream))
            : actions.load(stream.encode());
    action.execute(record -> record.begin(seed));
    for (Decision.Change change : decision.changes()) {
      EntityCodec codec = view.program().codec(change.after().entity());
      var own = new InstanceStream(tenant, codec.id(), change.after().id());
      Aggregate<Instance> instance =
          change.before() == null
              ? Aggregates.create(instances, () -> new Instance(own))
              : instances.load(own.streamId().encode());
      instance.execute(root -> root.record(codec, change, recordId));
    }
    afterChanges.run();
    String key = request.request().idempotencyKey();
    ActionReceipt receipt =
        key == null
            ? null
            : new ActionReceipt(request.actor().id(), key, request.fingerprint(), recordId);
    action.execute(record -> record.conclude(attempt.journal(), receipt));
  }
}
