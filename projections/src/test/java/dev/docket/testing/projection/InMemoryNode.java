package dev.docket.testing.projection;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Request;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.query.RunQuery;
import dev.docket.testing.DecisionHarness;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Read models and queries with no runtime around them. It answers {@link RunQuery}, and {@link
 * ExecuteActions} with the real decision function. A request leaves its seed, instance events and
 * journal in the log, but no receipt or effect. The seed holds no reads, so only a replay of the
 * whole log can decide it again.
 */
public final class InMemoryNode implements TestNode {
  private final Clock clock;
  private final InMemoryStore store;
  private final AsyncReadModelRunner asyncModels;
  private final QueryService queries;
  private long lastId;

  public InMemoryNode() {
    this(Clock.fixed(Instant.parse("2026-03-02T09:00:00Z"), ZoneOffset.UTC));
  }

  public InMemoryNode(Clock clock) {
    this(clock, List.of(), List.of());
  }

  /** Has these read models beside those of instances and their history. */
  public InMemoryNode(Clock clock, List<ReadModel<?>> models, List<AsyncReadModel> async) {
    this.clock = clock;
    store = new InMemoryStore(clock, prepend(InstanceReadModel.MODEL, models));
    asyncModels =
        new AsyncReadModelRunner(store, store.programs(), prepend(HistoryReadModel.MODEL, async));
    queries = new QueryService(store, asyncModels, clock, QueryService.DEFAULT_CACHE_BYTES);
  }

  /** Links a program, and gives it the generation and the ids that follow another's. */
  public static Program link(Program current, String yaml) {
    return new SchemaEvolution(current, DecisionHarness.link(yaml)).next();
  }

  @Override
  public void deploy(String yaml) {
    store.deploy(link(program(), yaml));
  }

  @Override
  @SuppressWarnings("unchecked") // Each request gets the answer that its type names.
  public <R> CompletableFuture<R> submit(Request<R> request) {
    return CompletableFuture.supplyAsync(
        () ->
            (R)
                (request instanceof RunQuery query
                    ? queries.run(query)
                    : execute((ExecuteActions) request)),
        Runnable::run);
  }

  @Override
  public InMemoryStore store() {
    return store;
  }

  @Override
  public Rebuilder rebuilder() {
    return store.rebuilder();
  }

  @Override
  public AsyncReadModelRunner asyncModels() {
    return asyncModels;
  }

  @Override
  public QueryService queries() {
    return queries;
  }

  @Override
  public void close() {
    store.close();
  }

  private ActionRecord execute(ExecuteActions message) {
    String tenant = message.actor().tenant();
    Program program = store.writerModels().program();
    Submission submission = submission(message.request());
    List<String> ids = new ArrayList<>();
    Supplier<String> newId =
        () -> {
          ids.add(nextId());
          return ids.get(ids.size() - 1);
        };
    Decision decision =
        Decider.decide(
            program.blueprint(),
            submission,
            new DecisionInputs(message.actor(), clock.instant(), newId, ExternalChecks.NONE),
            InstanceReadModel.state(store.writerModels(), tenant),
            Trace.OFF);
    String recordId = nextId();
    StreamId recordStream = StoredRecord.stream(tenant, recordId);
    ActionSeed seed =
        ActionSeed.of(
            submission,
            message.actor(),
            clock.instant(),
            program,
            message.request(),
            ids,
            RecordedReads.NONE);
    List<InMemoryLog.NewEvent> unit =
        new ArrayList<>(List.of(new InMemoryLog.NewEvent(recordStream, seed)));
    for (Decision.Change change : decision.changes()) {
      EntityCodec codec = program.codec(change.after().entity());
      StreamId stream = new InstanceStream(tenant, codec.id(), change.after().id()).streamId();
      unit.add(new InMemoryLog.NewEvent(stream, InstanceEvent.of(codec, change), recordId));
    }
    unit.add(new InMemoryLog.NewEvent(recordStream, ActionJournal.of(decision)));
    return new ActionRecord(
        recordId,
        decision.status(),
        store.append(unit),
        program.blueprint().revision(),
        false,
        clock.instant(),
        recordId,
        decision.results(),
        List.of(),
        List.of(),
        List.of(),
        decision.error());
  }

  private static Submission submission(ActionRequest request) {
    List<Submission.Command> commands = new ArrayList<>();
    for (ActionCommand command : request.commands()) {
      String action = ActionAliases.normalise(command.action());
      commands.add(
          new Submission.Command(
              action, command.id(), command.ifVersion(), Json.tree(command.payload()), Map.of()));
    }
    return new Submission(commands, request.atomicity(), 0, null);
  }

  private String nextId() {
    return "id-" + ++lastId;
  }

  private static <T> List<T> prepend(T first, List<T> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }
}
