package dev.docket.records;

import dev.docket.deployment.Program;
import dev.docket.log.LogReader;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.Snapshot;
import dev.docket.receipt.Receipts;
import dev.docket.receipts.ReceiptIndex;
import dev.docket.record.View;
import dev.docket.state.State;
import dev.docket.tables.InstanceTables;

/**
 * Adapts the writer's live read models, or a snapshot, to the view that a request is decided
 * against.
 */
public final class Views {
  private Views() {}

  /** The view always reads the writer's current batch. */
  public static View of(LiveModels live) {
    return new View() {
      @Override
      public Program program() {
        return live.program();
      }

      @Override
      public State state(String tenant) {
        return InstanceTables.state(live, tenant);
      }

      @Override
      public Receipts receipts() {
        return ReceiptIndex.in(live);
      }

      @Override
      public LogReader log() {
        return live.log();
      }

      @Override
      public long workedNanos() {
        return live.foresight().workedNanos();
      }
    };
  }

  public static View of(Snapshot snapshot) {
    return new View() {
      @Override
      public Program program() {
        return snapshot.program();
      }

      @Override
      public State state(String tenant) {
        return InstanceTables.state(snapshot, tenant);
      }

      @Override
      public Receipts receipts() {
        return ReceiptIndex.in(snapshot);
      }

      @Override
      public LogReader log() {
        return snapshot.log();
      }
    };
  }
}
