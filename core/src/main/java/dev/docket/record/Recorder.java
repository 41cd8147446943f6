package dev.docket.record;

import dev.docket.action.Status;
import dev.docket.blueprint.EffectDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.UniqueKey;
import dev.docket.decision.Advice;
import dev.docket.decision.Circumstances;
import dev.docket.decision.Decider;
import dev.docket.decision.Decision;
import dev.docket.decision.PolicyQuestion;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
import dev.docket.deployment.EntityCodec;
import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.Faults;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.Remedy;
import dev.docket.state.InstanceKey;
import dev.docket.state.Row;
import dev.docket.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * Wraps the state and the adapters for one decision, and records every value that they return, for
 * the seed. It also enforces the time limits, since every slow operation passes through it.
 */
final class Recorder implements State, Advice {
  /** The writer's own budget for one request. */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(5);

  private static final long MAX_CHARACTERS_READ = 8 << 20;

  private final View view;
  private final Program program;
  private final State state;
  private final Advice advice;
  private final PreparedRequest request;
  private final long startedNanos;

  private final Map<InstanceKey, Reads.Found> instances = new LinkedHashMap<>();
  private final List<Reads.Members> members = new ArrayList<>();
  private final List<Reads.Holder> holders = new ArrayList<>();
  private final Map<String, Long> numbers = new TreeMap<>();
  private final List<Reads.Verdict> policies = new ArrayList<>();
  private final Map<String, String> obstacles = new TreeMap<>();
  private final List<String> ids = new ArrayList<>();
  private long charactersRead;
  private boolean reading;

  Recorder(View view, Advice advice, PreparedRequest request) {
    this.view = view;
    this.program = view.program();
    this.state = view.state(request.actor().tenant());
    this.startedNanos = view.workedNanos();
    this.advice = advice;
    this.request = request;
  }

  /**
   * Decides the submission. A fault or a time-out becomes a failed decision. A fault of the store
   * is thrown instead, because the transaction is lost.
   */
  Decision decide(Submission submission, Instant now, Trace trace) {
    try {
      checkTime();
      Decision decision =
          Decider.decide(
              program.blueprint(),
              submission,
              new Circumstances(request.actor(), now, () -> newId(now), this),
              this,
              trace);
      checkTime();
      return decision;
    } catch (RuntimeException failure) {
      if (reading) {
        throw failure;
      }
      return failed(Faults.problem(failure));
    }
  }

  static Decision failed(Problem fault) {
    return new Decision(
        Status.FAILED,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        List.of(),
        List.of(),
        fault);
  }

  List<String> ids() {
    return ids;
  }

  Reads reads() {
    return new Reads(
        List.copyOf(instances.values()), members, holders, numbers, policies, obstacles);
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    Optional<Row> row = read(() -> state.find(entity, id));
    row.ifPresentOrElse(
        this::note,
        () ->
            instances.put(
                new InstanceKey(entity.name(), id),
                new Reads.Found(program.codec(entity).id(), id, 0, 0, null)));
    return row;
  }

  @Override
  public List<Row> referring(Entity entity, Field ref, String id, int limit) {
    List<Row> rows = read(() -> state.referring(entity, ref, id, limit));
    rows.forEach(this::note);
    EntityCodec codec = program.codec(entity);
    members.add(
        new Reads.Members(
            codec.id(), codec.fieldId(ref), id, limit, rows.stream().map(Row::id).toList()));
    return rows;
  }

  @Override
  public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    Optional<String> holder = read(() -> state.holder(entity, key, digest));
    holders.add(
        new Reads.Holder(program.codec(entity).id(), key.token(), digest, holder.orElse(null)));
    return holder;
  }

  @Override
  public long lastNumber(String sequence) {
    long number = read(() -> state.lastNumber(sequence));
    numbers.put(sequence, number);
    return number;
  }

  @Override
  public boolean permits(PolicyQuestion question) {
    checkTime();
    boolean permitted = advice.permits(question);
    policies.add(new Reads.Verdict(question.binding(), question.id(), permitted));
    return permitted;
  }

  @Override
  public Optional<String> obstacle(EffectDeclaration effect) {
    Optional<String> obstacle = advice.obstacle(effect);
    obstacle.ifPresent(reason -> obstacles.put(effect.token(), reason));
    return obstacle;
  }

  private String newId(Instant now) {
    String id = Ids.next(now);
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

  private void note(Row row) {
    if (instances.containsKey(row.key())) {
      return;
    }
    EntityCodec codec = program.codec(row.entity());
    ObjectNode values = row.deleted() ? null : codec.write(row, field -> row.get(field) != null);
    instances.put(
        row.key(), new Reads.Found(codec.id(), row.id(), row.version(), row.born(), values));
    for (Field field : row.entity().slots()) {
      charactersRead += row.get(field) instanceof String text ? text.length() : Long.BYTES;
    }
    if (charactersRead > MAX_CHARACTERS_READ) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          "The request reads more than " + MAX_CHARACTERS_READ + " characters of stored values.");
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
