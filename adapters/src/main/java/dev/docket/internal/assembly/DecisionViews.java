package dev.docket.internal.assembly;

import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.action.execution.NamedInstances;
import dev.docket.internal.action.execution.Uploads;
import dev.docket.internal.action.state.State;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceProjector;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.store.file.UploadTable;
import org.jspecify.annotations.Nullable;

/**
 * Adapts the writer's live read models, or a snapshot, to the view that a request is decided
 * against.
 */
final class DecisionViews {
  private DecisionViews() {}

  /** The view always reads the writer's current batch. */
  static ExecutionView of(Engine engine) {
    WriterReadModels live = engine.live();
    ProgramCache programs = engine.programs();
    return new ExecutionView() {
      @Override
      public Program program() {
        return live.program();
      }

      @Override
      public Program program(long generation) {
        return generation == program().generation()
            ? program()
            : programs.generation(log(), generation);
      }

      @Override
      public State state(String tenant) {
        return InstanceReadModel.state(live, tenant);
      }

      @Override
      public void prefetch(NamedInstances instances) {
        engine.batch().prefetch(instances);
      }

      @Override
      public ReceiptLookup receipts() {
        return ReceiptIndex.in(live);
      }

      @Override
      public Uploads uploads() {
        return new UploadTable(live.sql());
      }

      @Override
      public LogReader log() {
        return live.log();
      }

      @Override
      public long workedNanos() {
        return live.stopwatch().nanoTime();
      }
    };
  }

  static ExecutionView of(ReadSnapshot snapshot, ProgramCache programs) {
    return new ExecutionView() {
      /** Made when first needed, since it may have the tables caught up. */
      private @Nullable InstanceProjector instances;

      private InstanceProjector instances() {
        if (instances == null) {
          instances = InstanceReadModel.cached(snapshot);
        }
        return instances;
      }

      @Override
      public Program program() {
        return snapshot.program();
      }

      @Override
      public Program program(long generation) {
        return programs.generation(log(), generation);
      }

      @Override
      public State state(String tenant) {
        return instances().state(tenant);
      }

      @Override
      public void prefetch(NamedInstances named) {
        instances().prefetch(named::all, snapshot::sql);
      }

      @Override
      public ReceiptLookup receipts() {
        return ReceiptIndex.in(snapshot);
      }

      @Override
      public Uploads uploads() {
        return new UploadTable(snapshot.sql());
      }

      @Override
      public LogReader log() {
        return snapshot.log();
      }
    };
  }
}
