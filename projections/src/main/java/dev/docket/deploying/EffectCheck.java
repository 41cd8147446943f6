package dev.docket.deploying;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.EffectDeclaration;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Input;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Program;
import dev.docket.effect.EffectEvent;
import dev.docket.effect.EffectState;
import dev.docket.effect.Mandate;
import dev.docket.effect.Renames;
import dev.docket.format.Format;
import dev.docket.identity.Actor;
import dev.docket.log.LogReader;
import dev.docket.log.StreamId;
import dev.docket.outbox.Lane;
import dev.docket.outbox.OutboxReader;
import dev.docket.outbox.OutboxReader.Item;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import dev.docket.record.StoredRecord;
import dev.docket.state.State;
import dev.docket.tables.InstanceTables;
import dev.docket.tables.StoredInstances;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds waiting timers and effect returns whose commands the current program accepts and the next
 * one would refuse. After one pass over all waiting effects, it checks those that later events
 * touched. The last of them are checked inside the writer.
 */
final class EffectCheck {
  private static final String STRANDED = "Waiting timers or returns could no longer be sent. ";
  private static final Set<String> EVENTS = Format.CODEC.namesOf(EffectEvent.TYPES);
  private static final int PAGE = 500;

  private final Store store;
  private final Program current;
  private final Program next;
  private final Programs planners = new Programs();

  /**
   * The current program's actions that the next one removes, or for which it accepts fewer
   * commands.
   */
  private final Set<String> narrowed;

  private long position;

  /** A snapshot, or the writer's batch. */
  private record View(DSLContext sql, LogReader log, Catalog catalog) {
    View(Snapshot snapshot) {
      this(snapshot.sql(), snapshot.log(), snapshot.catalog());
    }
  }

  EffectCheck(Store store, Program current, Program next) {
    this.store = store;
    this.current = current;
    this.next = next;
    narrowed =
        current.blueprint().actions().values().stream()
            .filter(action -> admitsSystem(action) && !isKept(action))
            .map(ActionDeclaration::name)
            .collect(Collectors.toSet());
  }

  void checkAll() {
    if (narrowed.isEmpty()) {
      return;
    }
    position = store.read(Snapshot::position);
    var conflicts = new Conflicts();
    for (Lane lane : store.read(snapshot -> new OutboxReader(snapshot).lanes().keySet())) {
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
      long head = store.read(Snapshot::position);
      if (head - position <= Deployer.SWAP_LAG || head - position >= before) {
        return;
      }
      before = head - position;
      while (position < head) {
        long upTo = Math.min(head, position + LogReader.PAGE);
        position = store.read(snapshot -> checkStretch(new View(snapshot), upTo));
      }
    }
  }

  /** Inside the writer, before the next program is installed. */
  void finish(LiveModels live) {
    if (!narrowed.isEmpty()) {
      live.flush();
      var unused =
          checkStretch(new View(live.sql(), live.log(), live.catalog()), live.log().head());
    }
  }

  private List<Item> checkPage(Lane lane, @Nullable Item after, Conflicts conflicts) {
    return store.read(
        snapshot -> {
          var outbox = new OutboxReader(snapshot);
          List<Item> page = after == null ? outbox.head(lane, PAGE) : outbox.after(after, PAGE);
          check(new View(snapshot), page, conflicts);
          return page;
        });
  }

  private long checkStretch(View view, long upTo) {
    Set<String> touched = new LinkedHashSet<>();
    view.log()
        .forEach(
            position,
            upTo,
            EVENTS,
            entry -> touched.add(StreamId.parse(entry.stream()).parts().get(0)));
    var outbox = new OutboxReader(view.sql(), view.catalog());
    var conflicts = new Conflicts();
    check(view, touched.stream().flatMap(id -> outbox.waiting(id).stream()).toList(), conflicts);
    conflicts.refuseIfAny();
    return upTo;
  }

  /** One record may have planned thousands, so it is read once for all of them. */
  private void check(View view, List<Item> effects, Conflicts conflicts) {
    Map<String, List<Item>> byRecord = new LinkedHashMap<>();
    for (Item effect : effects) {
      if (isAtRisk(planner(view, effect), effect.state())) {
        byRecord.computeIfAbsent(effect.state().record(), key -> new ArrayList<>()).add(effect);
      }
    }
    byRecord.forEach(
        (record, planned) -> {
          Map<String, Mandate> mandates =
              Mandate.of(
                  StoredRecord.read(view.log(), Format.CODEC, planned.get(0).tenant(), record)
                      .orElseThrow());
          for (Item effect : planned) {
            check(view, effect, requireNonNull(mandates.get(effect.effectId())), conflicts);
          }
        });
  }

  private void check(View view, Item effect, Mandate mandate, Conflicts conflicts) {
    Program planner = planner(view, effect);
    String tenant = effect.tenant();
    State state =
        new StoredInstances(view.sql(), view.catalog().edition(InstanceTables.MODEL), current)
            .state(tenant);
    Set<List<String>> faults = new LinkedHashSet<>();
    for (WaitingCall call : WaitingCall.of(planner, effect.state(), mandate.planned())) {
      if (call.fault(current, tenant, state).isEmpty()) {
        String action = Renames.action(call.sent().action(), planner, current).orElseThrow().name();
        call.fault(next, tenant, state).ifPresent(fault -> faults.add(List.of(action, fault)));
      }
    }
    for (List<String> fault : faults) {
      conflicts.add(fault.get(0), STRANDED + fault.get(1), DataConflict.EFFECT, effect.effectId());
    }
  }

  /**
   * Whether the effect sends a narrowed action. An effect whose {@code while} condition loses its
   * entity is cancelled, so it is not at risk.
   */
  private boolean isAtRisk(Program planner, EffectState state) {
    EffectDeclaration declared = WaitingCall.declaration(planner, state);
    return !(state.watching() && next.codec(state.plan().entity()).isEmpty())
        && Stream.of(declared.send(), declared.onSuccess(), declared.onFailure())
            .filter(Objects::nonNull)
            .flatMap(call -> Renames.action(call.action(), planner, current).stream())
            .anyMatch(action -> narrowed.contains(action.name()));
  }

  private Program planner(View view, Item effect) {
    long generation = effect.state().plan().generation();
    return generation == current.generation()
        ? current
        : planners.generation(view.log(), generation);
  }

  private boolean isKept(ActionDeclaration action) {
    return Renames.action(action.name(), current, next)
        .filter(EffectCheck::admitsSystem)
        .filter(heir -> takesAll(action.inputs(), heir.inputs()))
        .isPresent();
  }

  private static boolean admitsSystem(ActionDeclaration action) {
    return Actor.system("-").isAdmittedBy(action.roles());
  }

  private static boolean takesAll(Map<String, Input> before, Map<String, Input> after) {
    return after.keySet().containsAll(before.keySet())
        && after.values().stream().allMatch(input -> takesAll(before.get(input.name()), input));
  }

  private static boolean takesAll(@Nullable Input was, Input is) {
    if (was == null) {
      return !is.required() || is.defaultValue() != null;
    }
    return was.required() == is.required()
        && Objects.equals(was.defaultValue(), is.defaultValue())
        && (was.type().equals(is.type())
            || (was.type() instanceof FieldType.Ref && is.type() instanceof FieldType.Ref));
  }
}
