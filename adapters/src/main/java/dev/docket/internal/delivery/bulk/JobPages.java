package dev.docket.internal.delivery.bulk;

import static java.util.Objects.requireNonNull;

import dev.docket.bulk.BulkRequest;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.bulk.JobEvent;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobService;
import dev.docket.internal.bulk.JobState;
import dev.docket.internal.bulk.JobSteps;
import dev.docket.internal.bulk.ScheduleKeys;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.projection.bulk.JobSelection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;

/** Selects the instances that follow a job's cursor, under the program in force. */
record JobPages(ReadStore store, ProgramCache programs, JobService jobs) {

  /**
   * Instances to give their turns.
   *
   * @param checksVersions whether one that changes before its turn must be selected again
   */
  record Page(JobSteps.Batch batch, JobSelection.Matches matches, boolean checksVersions) {}

  /** Refuses if the job cannot go on. */
  Page next(JobKey job, JobState state, int limit) {
    JobEvent.Terms terms = state.terms();
    JobEvent.Firing firing = state.start().firing();
    BulkRequest request =
        firing == null ? jobs.request(job, terms).orElseThrow(JobPages::inputIsGone) : null;
    return store.read(
        snapshot -> {
          Program program = snapshot.program();
          var renames =
              new Renames(
                  terms.generation() == program.generation()
                      ? program
                      : programs.generation(snapshot.log(), terms.generation()),
                  program);
          Schedule schedule = firing == null ? null : schedule(renames, firing, terms);
          JobSelection selection =
              schedule == null
                  ? select(snapshot, renames, terms, requireNonNull(request))
                  : JobSelection.ofSchedule(
                      snapshot, schedule, job.tenant(), requireNonNull(firing).at());
          return new Page(
              new JobSteps.Batch(job, terms, program.generation(), request, schedule),
              selection.after(state.cursor(), state.start().upTo(), limit),
              schedule == null && selection.isFiltered());
        });
  }

  private static Schedule schedule(Renames renames, JobEvent.Firing firing, JobEvent.Terms terms) {
    return ScheduleKeys.successor(renames, firing.key(), terms.action())
        .orElseThrow(
            () ->
                ErrorCode.INVALID_TRANSITION.refusal(
                    "A deployment removed the job's schedule, or gave it another action."));
  }

  private JobSelection select(
      ReadSnapshot snapshot, Renames renames, JobEvent.Terms terms, BulkRequest request) {
    ActionDeclaration action = renames.action(terms.action()).orElse(null);
    if (action == null || !renames.keepsNames()) {
      throw ErrorCode.INVALID_TRANSITION.refusal(
          "A deployment renamed something, or removed the job's action. Send the request in the present names, with its idempotencyKey and resume.");
    }
    return JobSelection.ofCaller(
        snapshot, terms.actor(), request.selection(action.entity()), jobs.now());
  }

  private static RefusedException inputIsGone() {
    return ErrorCode.INVALID_TRANSITION.refusal(
        "The job's filter and payload are in no export, so it cannot go on after an import. Send the request again with its idempotencyKey and resume.");
  }
}
