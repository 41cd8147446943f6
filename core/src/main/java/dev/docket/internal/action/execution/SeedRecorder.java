package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.decision.FunctionCall;
import dev.docket.decision.PolicyQuestion;
import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.RefusedException;
import dev.docket.error.Remedy;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.support.Faults;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Wraps the state and the adapters for one decision, and records every value that they return, for
 * the seed. It also enforces the time limits, since every slow operation passes through it.
 */
final class SeedRecorder implements State, ExternalChecks {
  /** The writer's own budget for one request. */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(5);

  private static final long MAX_CHARACTERS_READ = 8 << 20;

  /** Fewer are served as quickly by a query for each read. */
  private static final int MANY_COMMANDS = 4;

  private final ExecutionView view;
  private final Program program;
  private final State state;
  private final ExternalChecks externalChecks;
  private final PreparedRequest request;
  private final long startedNanos;

  private final Map<InstanceKey, RecordedReads.InstanceRead> instances = new LinkedHashMap<>();
  private final List<RecordedReads.MembersRead> members = new ArrayList<>();

  /** By order and parent, where in {@link #members} its pages are joined. */
  private final Map<List<String>, Integer> pages = new HashMap<>();

  private final List<RecordedReads.HolderRead> holders = new ArrayList<>();
  private final Map<String, Long> numbers = new TreeMap<>();
  private final List<RecordedReads.PolicyVerdict> policies = new ArrayList<>();
  private final Map<String, RecordedReads.FunctionAnswer> answers = new LinkedHashMap<>();
  private final Map<String, String> obstacles = new TreeMap<>();
  private final Map<String, FileValue> uploads = new TreeMap<>();
  private final Uploads.Owner sender;
  private Instant decidedAt = Instant.EPOCH;
  private final Set<String> ids = new LinkedHashSet<>();
  private long charactersRead;
  private boolean reading;

  SeedRecorder(ExecutionView view, ExternalChecks externalChecks, PreparedRequest request) {
    this.view = view;
    this.program = view.program();
    this.state = view.state(request.actor().tenant());
    this.startedNanos = view.workedNanos();
    this.externalChecks = externalChecks;
    this.request = request;
    this.sender = Uploads.Owner.of(request.actor(), request.request().source());
    if (request.commands().size() >= MANY_COMMANDS) {
      state.expect(new PayloadReads(program, request, state.language()));
    }
  }

  /**
   * Decides the submission. A fault or a time-out becomes a failed decision. A fault of the store
   * is thrown instead, because the transaction is lost.
   */
  Decision decide(Submission submission, Instant now, Trace trace) {
    try {
      checkTime();
      decidedAt = now;
      var inputs =
          new DecisionInputs(
              request.actor(), now, () -> newId(now), this, language(), sender.isEffect());
      Decision decision = Decider.decide(program.blueprint(), submission, inputs, this, trace);
      checkTime();
      return decision;
    } catch (RuntimeException failure) {
      if (reading) {
        throw failure;
      }
      return Decision.failed(Faults.problem(failure));
    }
  }

  List<String> ids() {
    return List.copyOf(ids);
  }

  RecordedReads reads() {
    return new RecordedReads(
        List.copyOf(instances.values()),
        members,
        holders,
        numbers,
        policies,
        List.copyOf(answers.values()),
        uploads,
        obstacles);
  }

  /** No instance has an id that was just drawn at random, and the log would refuse a second. */
  @Override
  public Optional<Row> find(Entity entity, String id) {
    Optional<Row> row = read(() -> ids.contains(id) ? Optional.empty() : state.find(entity, id));
    row.ifPresentOrElse(
        this::recordRow,
        () ->
            instances.put(
                new InstanceKey(entity.name(), id),
                new RecordedReads.InstanceRead(program.codec(entity).id(), id, 0, 0, null)));
    return row;
  }

  @Override
  public List<Row> referring(Entity entity, Field ref, String id, int limit) {
    List<Row> rows = read(() -> state.referring(entity, ref, id, limit));
    rows.forEach(this::recordRow);
    EntityCodec codec = program.codec(entity);
    members.add(
        new RecordedReads.MembersRead(
            codec.id(), codec.fieldId(ref), id, null, limit, rows.stream().map(Row::id).toList()));
    return rows;
  }

  @Override
  public List<Row> members(
      Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
    List<Row> rows = read(() -> state.members(entity, order, parent, after, limit));
    rows.forEach(this::recordRow);
    EntityCodec codec = program.codec(entity);
    int index = pages.computeIfAbsent(List.of(order.token(), parent), key -> members.size());
    List<String> earlier = index < members.size() ? members.remove(index).ids() : List.of();
    members.add(
        index,
        new RecordedReads.MembersRead(
            codec.id(),
            codec.fieldId(entity.field(order.by())),
            parent,
            order.token(),
            earlier.size() + limit,
            Stream.concat(earlier.stream(), rows.stream().map(Row::id)).toList()));
    return rows;
  }

  @Override
  public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    return recordHolder(entity, key, digest, read(() -> state.holder(entity, key, digest)));
  }

  @Override
  public Optional<String> lookUp(Entity entity, UniqueKey key, String digest) {
    return recordHolder(entity, key, digest, read(() -> state.lookUp(entity, key, digest)));
  }

  private Optional<String> recordHolder(
      Entity entity, UniqueKey key, String digest, Optional<String> holder) {
    holders.add(
        new RecordedReads.HolderRead(
            program.codec(entity).id(), key.token(), digest, holder.orElse(null)));
    return holder;
  }

  @Override
  public long lastNumber(String sequence) {
    long number = read(() -> state.lastNumber(sequence));
    numbers.put(sequence, number);
    return number;
  }

  @Override
  public LanguageVersion language() {
    return state.language();
  }

  @Override
  public boolean permits(PolicyQuestion question) {
    checkTime();
    boolean permitted = externalChecks.permits(question);
    policies.add(new RecordedReads.PolicyVerdict(question.binding(), question.id(), permitted));
    return permitted;
  }

  /** Asks once for the same arguments, so that one decision never has two answers. */
  @Override
  public JsonNode answer(FunctionCall call, String digest) {
    RecordedReads.FunctionAnswer known = answers.get(digest);
    if (known != null) {
      return requireNonNull(known.answer());
    }
    checkTime();
    JsonNode answer = externalChecks.answer(call, digest);
    answers.put(digest, new RecordedReads.FunctionAnswer(call.binding(), digest, answer));
    countRead(JsonWeight.of(answer));
    return answer;
  }

  @Override
  public Optional<String> undeliverableReason(EffectDeclaration effect) {
    Optional<String> obstacle = externalChecks.undeliverableReason(effect);
    obstacle.ifPresent(reason -> obstacles.put(effect.token(), reason));
    return obstacle;
  }

  @Override
  public Optional<FileValue> upload(String handle) {
    Optional<FileValue> file = read(() -> view.uploads().find(sender, handle, decidedAt));
    file.ifPresent(found -> uploads.put(handle, found));
    return file;
  }

  private String newId(Instant now) {
    String id = TimeOrderedIds.next(now);
    ids.add(id);
    return id;
  }

  private <T> T read(Supplier<T> question) {
    checkTime();
    reading = true;
    T answer = question.get();
    reading = false;
    return answer;
  }

  private void recordRow(Row row) {
    if (instances.containsKey(row.key())) {
      return;
    }
    EntityCodec codec = program.codec(row.entity());
    ObjectNode values = row.deleted() ? null : codec.write(row, field -> row.get(field) != null);
    instances.put(
        row.key(),
        new RecordedReads.InstanceRead(
            codec.id(), row.id(), row.version(), row.creationPosition(), values));
    for (Field field : row.entity().slots()) {
      Object value = row.get(field);
      boolean sized = value instanceof String || FieldValues.asList(value) != null;
      countRead(sized ? FieldValues.length(value) : Long.BYTES);
    }
  }

  private void countRead(long characters) {
    charactersRead += characters;
    if (charactersRead > MAX_CHARACTERS_READ) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          "The request reads more than "
              + MAX_CHARACTERS_READ
              + " characters of stored values and answers.");
    }
  }

  private void checkTime() {
    Long timeoutMs = request.request().budget().timeoutMs();
    if (timeoutMs != null
        && System.nanoTime() - request.arrivedNanos() > TimeUnit.MILLISECONDS.toNanos(timeoutMs)) {
      throw timeOut("its budget of " + timeoutMs + " ms");
    }
    if (view.workedNanos() - startedNanos > TIME_LIMIT.toNanos()) {
      throw timeOut(TIME_LIMIT.toSeconds() + " seconds");
    }
  }

  private static RefusedException timeOut(String limit) {
    return new RefusedException(
        ErrorCode.BUDGET_EXCEEDED
            .problem("The request was not decided within " + limit + ".")
            .withKind(ErrorKind.TIMEOUT)
            .withRemedies(List.of(Remedy.retry("Try again")))
            .asRetryable());
  }
}
