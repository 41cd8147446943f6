package dev.docket.internal.projection.migration;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.DataConflict;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.effect.EffectState;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import dev.docket.internal.projection.outbox.DeliveryLane;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.projection.outbox.OutboxReader.Item;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds waiting timers and effect returns whose commands the current program accepts and the next
 * one would refuse. After one pass over all waiting effects, it checks those that later events
 * touched. The last of them are checked inside the writer.
 */
final class EffectCheck {
  /** The writer checks at most about this many events at the swap. */
  private static final long SWAP_LAG = 500;

  private static final String UNSENDABLE = "Waiting timers or returns could no longer be sent. ";
  private static final Set<String> EVENTS = LogFormat.CODEC.namesOf(EffectEvent.TYPES);
  private static final int PAGE = 500;

  private final ReadStore store;
  private final Program current;
  private final Program next;
  private final ProgramCache planners = new ProgramCache();

  /**
   * The current program's actions that the next one removes, or for which it accepts fewer
   * commands.
   */
  private final Set<String> narrowed;

  private long position;

  /** A snapshot, or the writer's batch. */
  private record View(
      DSLContext sql, LogReader log, OutboxReader outbox, Supplier<ReadModelVersion> instances) {
    View(ReadSnapshot snapshot) {
      this(
          snapshot.sql(),
          snapshot.log(),
          new OutboxReader(snapshot),
          () -> snapshot.version(InstanceReadModel.MODEL));
    }

    View(WriterReadModels live) {
      this(
          live.sql(),
          live.log(),
          new OutboxReader(live.sql(), live.catalog()),
          () -> live.catalog().version(InstanceReadModel.MODEL));
    }
  }

  EffectCheck(ReadStore store, Program current, Program next) {
    this.store = store;
    this.current = current;
    this.next = next;
    narrowed = NarrowedActions.between(current, next);
  }

  void checkAll() {
    if (narrowed.isEmpty()) {
      return;
    }
    position = store.read(ReadSnapshot::position);
    var conflicts = new ConflictCollector();
    for (DeliveryLane lane : store.read(snapshot -> new OutboxReader(snapshot).lanes().keySet())) {
      List<Item> page = checkPage(lane, null, conflicts);
      while (page.size() == PAGE) {
        page = checkPage(lane, page.get(PAGE - 1), conflicts);
      }
    }
    conflicts.refuseIfAny();
  }

  /** Checks later events, until few are left for the writer or the lag stops shrinking. */
  void catchUp() {
    long before = Long.MAX_VALUE;
    while (!narrowed.isEmpty()) {
      long head = store.read(ReadSnapshot::position);
      if (head - position <= SWAP_LAG || head - position >= before) {
        return;
      }
      before = head - position;
      while (position < head) {
        long upTo = Math.min(head, position + LogReader.PAGE);
        position = store.read(snapshot -> checkRange(new View(snapshot), upTo));
      }
    }
  }

  /** Inside the writer, before the next program is installed. */
  void finish(WriterReadModels live) {
    if (!narrowed.isEmpty()) {
      live.flush();
      var unused = checkRange(new View(live), live.log().head());
    }
  }

  private List<Item> checkPage(
      DeliveryLane lane, @Nullable Item after, ConflictCollector conflicts) {
    return store.read(
        snapshot -> {
          var outbox = new OutboxReader(snapshot);
          List<Item> page = after == null ? outbox.head(lane, PAGE) : outbox.after(after, PAGE);
          check(new View(snapshot), page, conflicts);
          return page;
        });
  }

  private long checkRange(View view, long upTo) {
    Set<String> touched = new LinkedHashSet<>();
    view.log()
        .forEach(
            position,
            upTo,
            EVENTS,
            entry -> touched.add(StreamId.parse(entry.stream()).parts().get(0)));

    var conflicts = new ConflictCollector();
    check(
        view,
        touched.stream().flatMap(id -> view.outbox().waiting(id).stream()).toList(),
        conflicts);
    conflicts.refuseIfAny();
    return upTo;
  }

  /** One record may have planned thousands, so it is read once for all of them. */
  private void check(View view, List<Item> effects, ConflictCollector conflicts) {
    Map<String, List<Item>> byRecord = new LinkedHashMap<>();
    for (Item effect : effects) {
      if (isAtRisk(planner(view, effect), effect.state())) {
        byRecord.computeIfAbsent(effect.state().record(), key -> new ArrayList<>()).add(effect);
      }
    }
    byRecord.forEach(
        (record, planned) -> {
          Map<String, EffectEnvelope> envelopes =
              EffectEnvelope.of(
                  StoredRecord.read(view.log(), planned.get(0).tenant(), record).orElseThrow());
          for (Item effect : planned) {
            check(view, effect, requireNonNull(envelopes.get(effect.effectId())), conflicts);
          }
        });
  }

  private void check(View view, Item effect, EffectEnvelope envelope, ConflictCollector conflicts) {
    Program planner = planner(view, effect);
    String tenant = effect.tenant();
    State state = new StoredInstances(view.sql(), view.instances().get(), current).state(tenant);
    Set<DataConflict> found = new LinkedHashSet<>();
    for (PendingCall call : PendingCall.of(planner, effect.state(), envelope.planned())) {
      if (call.refusalReason(current, tenant, state).isEmpty()) {
        String action =
            new Renames(planner, current).action(call.sent().action()).orElseThrow().name();
        List<String> ids = List.of(effect.effectId());
        call.refusalReason(next, tenant, state)
            .map(
                reason ->
                    new DataConflict(action, UNSENDABLE + reason, DataConflict.EFFECT, 1, ids))
            .ifPresent(found::add);
      }
    }
    found.forEach(conflicts::add);
  }

  /**
   * Whether the effect sends a narrowed action. An effect whose {@code while} condition loses its
   * entity is cancelled, so it is not at risk.
   */
  private boolean isAtRisk(Program planner, EffectState state) {
    EffectDeclaration declared = PendingCall.declaration(planner, state);
    return !(state.watching() && next.codec(state.plan().entity()).isEmpty())
        && Stream.of(declared.send(), declared.onSuccess(), declared.onFailure())
            .filter(Objects::nonNull)
            .flatMap(call -> new Renames(planner, current).action(call.action()).stream())
            .anyMatch(action -> narrowed.contains(action.name()));
  }

  private Program planner(View view, Item effect) {
    long generation = effect.state().plan().generation();
    return generation == current.generation()
        ? current
        : planners.generation(view.log(), generation);
  }
}
