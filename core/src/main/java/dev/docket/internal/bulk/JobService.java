package dev.docket.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.port.EvidenceStore;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Starts and ends jobs through the writer. A caller's filter and payload may be personal, so they
 * stay out of the log: they are kept as a document from the commit that starts the job to the one
 * that ends it.
 */
public final class JobService {

  private final WriterGateway writer;
  private final Repository<JobAggregate> jobs;
  private final EvidenceStore inputs;
  private final Clock clock;

  /** A job, and whether this request set it running. */
  public record Opened(JobState state, boolean launched) {}

  private interface Request<R> extends WriterCommand<R> {

    JobKey job();

    @Override
    default String tenant() {
      return job().tenant();
    }
  }

  private record Open(JobKey job, JobEvent.Started start, @Nullable JsonNode input, boolean resume)
      implements Request<Opened> {}

  private record OpenForFiring(JobKey job, JobEvent.Started start) implements Request<Boolean> {}

  private record Cancel(JobKey job, Actor actor) implements Request<JobState> {}

  private record Finish(
      JobKey job, @Nullable String cursor, JobEvent.Terms terms, @Nullable Problem error)
      implements Request<Boolean> {}

  /** {@code inputs} must write in the log's own transaction. */
  public JobService(
      WriterGateway writer, AggregateRepositories aggregates, EvidenceStore inputs, Clock clock) {
    this.writer = writer;
    this.inputs = inputs;
    this.clock = Clock.tick(clock, ChronoUnit.MICROS.getDuration());
    jobs = aggregates.cached(JobAggregate.class);
    aggregates.subscribe(JobAggregate.class);
    aggregates.subscribe(ScheduleFirings.class);
    writer.handle(Open.class, this::handle);
    writer.handle(OpenForFiring.class, this::handle);
    writer.handle(Cancel.class, this::handle);
    writer.handle(Finish.class, this::handle);
  }

  public Instant now() {
    return clock.instant();
  }

  /**
   * The document that keeps a request. Its salt makes its digest unique, and useless for a guess.
   */
  public static JsonNode inputOf(BulkRequest request) {
    return Json.object()
        .put("salt", UUID.randomUUID().toString())
        .set("request", request.toJson().deepCopy());
  }

  public static String digest(JsonNode input) {
    return Sha256.hex(Json.bytes(input));
  }

  /**
   * Empty once the job has ended, or if the log has been imported, since an export leaves it out.
   */
  public Optional<BulkRequest> request(JobKey job, JobEvent.Terms terms) {
    return inputs
        .get(job.tenant(), requireNonNull(terms.input()))
        .map(bytes -> BulkRequest.read(Json.MAPPER.readTree(bytes).path("request")));
  }

  /** Starts a caller's job, or answers with the one that its key has. */
  public CompletableFuture<Opened> open(
      JobKey job, JobEvent.Started start, @Nullable JsonNode input, boolean resume) {
    return writer.send(new Open(job, start, input, resume));
  }

  /** Starts a firing's job in one tenant. False if another node has, or has recorded the firing. */
  public CompletableFuture<Boolean> openForFiring(JobKey job, JobEvent.Started start) {
    return writer.send(new OpenForFiring(job, start));
  }

  public CompletableFuture<Boolean> recordFiring(JobEvent.Firing firing) {
    return writer.send(new ScheduleFirings.RecordFiring(firing));
  }

  /** Cancelling a job that has ended changes nothing. The job must exist. */
  public CompletableFuture<JobState> cancel(JobKey job, Actor actor) {
    return writer.send(new Cancel(job, actor));
  }

  /**
   * Ends a job as done, or as failed if there is an error. False if it has moved since it was seen.
   */
  public CompletableFuture<Boolean> finish(
      JobKey job, @Nullable String cursor, JobEvent.Terms terms, @Nullable Problem error) {
    return writer.send(new Finish(job, cursor, terms, error));
  }

  /** For the writer's thread. */
  JobState load(JobKey job) {
    return jobs.load(job.stream().encode()).invoke(JobAggregate::snapshot);
  }

  private Opened handle(Open command) {
    Opened opened =
        writer.handleNow(new JobCommand.OpenJob(command.job(), command.start(), command.resume()));
    JsonNode input = command.input();
    if (opened.launched() && input != null) {
      inputs.put(command.tenant(), digest(input), Json.bytes(input));
    }
    return opened;
  }

  private boolean handle(OpenForFiring command) {
    return writer.handleNow(new ScheduleFirings.IsOpen(requireNonNull(command.start().firing())))
        && handle(new Open(command.job(), command.start(), null, false)).launched();
  }

  private JobState handle(Cancel command) {
    JobState state = load(command.job());
    return state.running()
        ? end(
            command.job(),
            new JobEvent.Ended(now(), BulkJob.Status.CANCELLED, command.actor().id(), null))
        : state;
  }

  private boolean handle(Finish command) {
    boolean unmoved = load(command.job()).standsAt(command.cursor(), command.terms());
    if (unmoved) {
      BulkJob.Status status = command.error() == null ? BulkJob.Status.DONE : BulkJob.Status.FAILED;
      end(command.job(), new JobEvent.Ended(now(), status, null, command.error()));
    }
    return unmoved;
  }

  private JobState end(JobKey job, JobEvent.Ended end) {
    JobState ended = writer.handleNow(new JobCommand.EndJob(job, end));
    String input = ended.terms().input();
    if (input != null) {
      inputs.deleteAll(job.tenant(), Set.of(input));
    }
    return ended;
  }
}
