package dev.docket.internal.assembly;

import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.ListSchedules;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.bulk.RunSchedule;
import dev.docket.bulk.StartBulkJob;
import dev.docket.internal.action.execution.DryRunner;
import dev.docket.internal.bulk.JobService;
import dev.docket.internal.bulk.JobSteps;
import dev.docket.internal.delivery.bulk.BulkRequests;
import dev.docket.internal.delivery.bulk.JobDispatcher;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.bulk.ScheduleTimes;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.support.Router;
import dev.docket.runtime.DocketSettings;
import java.util.function.Supplier;

/** Wires up jobs and schedules. */
final class BulkFeature {

  private BulkFeature() {}

  /** Returns the dispatcher, which is not started. */
  static JobDispatcher install(
      DocketSettings settings,
      Engine engine,
      Router router,
      ActionFeature actions,
      Supplier<WriterRole> role) {
    ReadStore store = engine.store();
    ProgramCache programs = engine.programs();
    var jobs =
        new JobService(
            engine.writer(),
            engine.aggregates(),
            new EvidenceTable(engine.live(), store, engine.files()),
            settings.clock());
    var steps = new JobSteps(engine.writer(), DecisionViews.of(engine), jobs, actions.executor());
    var times = new ScheduleTimes(programs);
    var dispatcher = new JobDispatcher(store, programs, times, jobs, steps, role);
    var dryRunner = new DryRunner(actions.externalChecks(), settings.clock());
    var requests =
        new BulkRequests(
            store,
            programs,
            jobs,
            dispatcher,
            (snapshot, each) -> dryRunner.plans(DecisionViews.of(snapshot, programs), each),
            actions.dryRuns());
    router.onAsync(StartBulkJob.class, requests::start);
    router.onAsync(PlanBulkJob.class, requests::plan);
    router.onAsync(CancelBulkJob.class, requests::cancel);
    router.onAsync(RunSchedule.class, requests::run);
    router.on(
        GetBulkJob.class,
        query ->
            store.read(
                snapshot ->
                    new JobReader(snapshot)
                        .findFor(query.actor(), query.jobId())
                        .summary(query.jobId(), false)));
    router.on(
        ListBulkJobs.class, query -> store.read(snapshot -> new JobReader(snapshot).list(query)));
    router.on(
        ListBulkResults.class,
        query -> store.read(snapshot -> new JobReader(snapshot).results(query)));
    router.on(
        ListSchedules.class, query -> store.read(snapshot -> times.list(snapshot, query.actor())));
    return dispatcher;
  }
}
