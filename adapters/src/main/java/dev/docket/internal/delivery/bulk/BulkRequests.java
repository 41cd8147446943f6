package dev.docket.internal.delivery.bulk;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.bulk.RunSchedule;
import dev.docket.bulk.StartBulkJob;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.execution.DryRunAudit;
import dev.docket.internal.action.execution.DryRunner;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.bulk.JobEvent;
import dev.docket.internal.bulk.JobFingerprint;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobService;
import dev.docket.internal.bulk.JobState;
import dev.docket.internal.bulk.JobSteps;
import dev.docket.internal.bulk.ScheduleKeys;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.bulk.JobSelection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.internal.request.RequestMembers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks a caller's request for a job, and starts the job or runs it dry. */
public record BulkRequests(
    ReadStore store,
    ProgramCache programs,
    JobService jobs,
    JobDispatcher dispatcher,
    Planner planner,
    DryRunAudit dryRuns) {

  public static final int MAX_INSTANCES = 1_000_000;
  public static final int MAX_RUNNING_PER_TENANT = 16;

  /** Each instance's record repeats the payload. */
  public static final int MAX_PAYLOAD_BYTES = 16 << 10;

  /** A page of a dry run ends early after this long. */
  private static final long PLAN_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Plans requests against a snapshot, each when it is asked for. */
  public interface Planner {
    Iterator<DryRunner.Result> plans(ReadSnapshot snapshot, List<PreparedRequest> requests);
  }

  private record Start(JobEvent.Started event, @Nullable JsonNode input) {}

  public CompletableFuture<BulkJob> start(StartBulkJob command) {
    Actor actor = command.actor();
    BulkRequest request = command.request();
    if (request.resume() && request.idempotencyKey() == null) {
      throw RequestMembers.invalid("resume", "needs the idempotencyKey of the job to go on with");
    }
    JobKey job = JobKey.forCaller(actor, request.idempotencyKey(), jobs.now());
    Start start = store.read(snapshot -> check(snapshot, job, command));
    return open(job, start, request.resume());
  }

  public CompletableFuture<BulkJob> run(RunSchedule command) {
    Actor actor = command.actor();
    actor.require(Roles.OPERATOR);
    Instant now = jobs.now();
    JobKey job = JobKey.forCaller(actor, command.idempotencyKey(), now);
    JobEvent.Started start =
        store.read(
            snapshot -> {
              Program program = snapshot.program();
              Schedule schedule = new JobReader(snapshot).schedule(command.name());
              requireRoom(snapshot, job);
              long total = JobSelection.ofSchedule(snapshot, schedule, actor.tenant(), now).count();
              JobEvent.Firing firing = ScheduleKeys.firing(program, schedule, now);
              return ScheduleFirer.started(
                  program,
                  schedule,
                  firing,
                  actor,
                  snapshot.position(),
                  total,
                  now,
                  command.traceparent());
            });
    return open(job, new Start(start, null), false);
  }

  public CompletableFuture<BulkJob> cancel(CancelBulkJob command) {
    Actor actor = command.actor();
    JobState state =
        store.read(snapshot -> new JobReader(snapshot).findFor(actor, command.jobId()));
    if (!actor.id().equals(state.start().by())) {
      actor.require(Roles.OPERATOR);
    }
    return jobs.cancel(JobKey.named(actor, command.jobId()), actor)
        .thenApply(ended -> ended.summary(command.jobId(), false));
  }

  public CompletableFuture<PlanBulkJob.Page> plan(PlanBulkJob query) {
    JobReader.checkLimit(query.limit());
    if (query.after() != null && !NameRules.isValid(query.after(), FieldValues.MAX_ID_LENGTH)) {
      throw RequestMembers.invalid("after", "must be the next of the page before");
    }
    return dryRuns.release(store.read(snapshot -> plan(snapshot, query)));
  }

  private DryRunAudit.Pending<PlanBulkJob.Page> plan(ReadSnapshot snapshot, PlanBulkJob query) {
    Actor actor = query.actor();
    JobSelection selection = select(snapshot, actor, query.request());
    long total = count(selection);
    JobSelection.Matches page = selection.after(query.after(), snapshot.position(), query.limit());
    List<PlanBulkJob.Result> results = new ArrayList<>();
    List<DryRunAudit.HiddenValueRefusal> refusals = new ArrayList<>();
    long deadline = System.nanoTime() + PLAN_NANOS;
    List<String> ids = page.matches().stream().map(JobSelection.Match::id).toList();
    Iterator<DryRunner.Result> plans =
        plans(snapshot.withFixedPlans(), actor, query.request(), ids);
    for (String id : ids) {
      DryRunAudit.Pending<Plan> plan = plans.next().plan();
      results.add(new PlanBulkJob.Result(id, plan.answer().ok(), plan.answer().error()));
      refusals.addAll(plan.refusals());
      if (System.nanoTime() - deadline > 0) {
        break;
      }
    }
    boolean more = page.more() || results.size() < page.matches().size();
    return new DryRunAudit.Pending<>(
        new PlanBulkJob.Page(total, results, more ? results.get(results.size() - 1).id() : null),
        refusals);
  }

  /** A retry is not checked again, since it starts nothing. */
  private Start check(ReadSnapshot snapshot, JobKey job, StartBulkJob command) {
    Actor actor = command.actor();
    BulkRequest request = command.request();
    Program program = snapshot.program();
    ActionDeclaration action = action(program.blueprint(), request);
    Optional<JobState> earlier = new JobReader(snapshot).find(job);
    long total = 0;
    if (earlier.isEmpty() || request.resume()) {
      total = count(select(snapshot, actor, request));
      requireRoom(snapshot, job);
    }
    JsonNode input = JobService.inputOf(request);
    var terms =
        new JobEvent.Terms(
            actor,
            program.generation(),
            action.name(),
            JobService.digest(input),
            command.traceparent());
    String fingerprint =
        earlier
            .map(JobState::start)
            .filter(start -> request.resume() && goesOnUnderAnotherProgram(snapshot, start, action))
            .map(JobEvent.Started::fingerprint)
            .orElseGet(() -> JobFingerprint.of(program.blueprint(), action, request));
    return new Start(
        new JobEvent.Started(
            jobs.now(), actor.id(), terms, null, snapshot.position(), total, fingerprint),
        input);
  }

  /** A deployment may force a request to change, so after one only the action is compared. */
  private boolean goesOnUnderAnotherProgram(
      ReadSnapshot snapshot, JobEvent.Started start, ActionDeclaration action) {
    JobEvent.Terms first = start.terms();
    return start.firing() == null
        && first.generation() != snapshot.program().generation()
        && new Renames(programs.generation(snapshot.log(), first.generation()), snapshot.program())
            .action(first.action())
            .filter(renamed -> renamed.name().equals(action.name()))
            .isPresent();
  }

  /**
   * Refuses what every instance would refuse. A plan for an id that nothing has is refused for the
   * caller's roles or the payload before it is for the missing instance.
   */
  private JobSelection select(ReadSnapshot snapshot, Actor actor, BulkRequest request) {
    ActionDeclaration action = action(snapshot.program().blueprint(), request);
    Problem error =
        plans(snapshot, actor, request, List.of(UUID.randomUUID().toString()))
            .next()
            .plan()
            .answer()
            .error();
    if (error != null && !error.is(ErrorCode.NOT_FOUND)) {
      throw new RefusedException(error);
    }
    if (Json.bytes(request.payload()).length > MAX_PAYLOAD_BYTES) {
      throw ErrorCode.TOO_LARGE.refusal(
          "A job's payload may have " + MAX_PAYLOAD_BYTES + " bytes.");
    }
    return JobSelection.ofCaller(snapshot, actor, request.selection(action.entity()), jobs.now());
  }

  private Iterator<DryRunner.Result> plans(
      ReadSnapshot snapshot, Actor actor, BulkRequest request, List<String> ids) {
    return planner.plans(
        snapshot,
        ids.stream().map(id -> PreparedRequest.of(actor, JobSteps.request(request, id))).toList());
  }

  private static ActionDeclaration action(EffectiveBlueprint program, BulkRequest request) {
    ActionDeclaration action = program.actions().get(ActionAliases.normalise(request.action()));
    if (action == null) {
      throw ErrorCode.NOT_FOUND.refusal(
          "There is no action " + QueryRefusals.quote(request.action()) + ".");
    }
    if (action.kind() == ActionDeclaration.Kind.CREATE) {
      throw RequestMembers.invalid(
          "action", "must act on an instance that exists, and this one creates it");
    }
    return action;
  }

  private static long count(JobSelection selection) {
    long total = selection.count();
    if (total > MAX_INSTANCES) {
      throw ErrorCode.TOO_LARGE.refusal(
          "The filter selects %s instances, and a job may take %s. Divide them by a filter."
              .formatted(total, MAX_INSTANCES));
    }
    return total;
  }

  private static void requireRoom(ReadSnapshot snapshot, JobKey job) {
    long others =
        new JobReader(snapshot)
            .running().stream()
                .filter(
                    each ->
                        each.firing() == null
                            && each.job().tenant().equals(job.tenant())
                            && !each.job().equals(job))
                .count();
    if (others >= MAX_RUNNING_PER_TENANT) {
      throw ErrorCode.OVERLOADED.refusal(
          "This tenant is running "
              + MAX_RUNNING_PER_TENANT
              + " jobs already. Wait for one to end, or cancel one.");
    }
  }

  private CompletableFuture<BulkJob> open(JobKey job, Start start, boolean resume) {
    return jobs.open(job, start.event(), start.input(), resume)
        .thenApply(
            opened -> {
              if (opened.launched()) {
                dispatcher.adopt(job);
              }
              return opened.state().summary(job.id(), !opened.launched());
            });
  }
}
