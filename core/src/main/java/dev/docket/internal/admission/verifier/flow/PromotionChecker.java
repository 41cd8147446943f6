package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;
import static dev.docket.graph.Diagnostic.Code.UNDEFINED_READ;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.FieldPath;
import dev.docket.graph.GraphNode.Group;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.internal.admission.verifier.cases.BitSets;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Checks a group's promoted paths when the walk leaves it, and drops the writes that they do not
 * cover.
 */
final class PromotionChecker {
  private final FlowContext context;
  private final NodeSite site;
  private final Group group;
  private final StateScope surrounding;
  private final FieldPathTrie promoted;
  private final Set<FieldPath> slots;
  private final FieldPathTrie slotPaths;

  PromotionChecker(FlowContext context, NodeSite site, Group group, StateScope surrounding) {
    this.context = context;
    this.site = site;
    this.group = group;
    this.surrounding = surrounding;
    this.promoted = FieldPathTrie.of(group.promoted());
    this.slots = slotsOf(group);
    this.slotPaths = FieldPathTrie.of(List.copyOf(slots));
  }

  /** The paths that a map promotes as arrays. Other groups have none. */
  static Set<FieldPath> slotsOf(Group group) {
    Set<FieldPath> slots = new LinkedHashSet<>();
    for (FieldPath path : group instanceof MapOver ? group.promoted() : List.<FieldPath>of()) {
      Field field = SubtypeChecker.find(group.state(), path.segments());
      if (field != null && field.type() instanceof ArrayType) {
        slots.add(path);
      }
    }
    return slots;
  }

  ExitState leave(FlowFacts entry, ExitState inside) {
    FlowFacts facts = inside.facts().afterRunning(site);
    List<StateWrite> certain = promotedOf(inside.writes());
    Set<FieldPath> written = new HashSet<>();
    certain.forEach(write -> written.add(write.target()));
    BitSet writers = BitSets.difference(facts.pending(), entry.pending());
    for (int id = writers.nextSetBit(0); id >= 0; id = writers.nextSetBit(id + 1)) {
      List<StateWrite> pending = promotedOf(context.pending().of(id));
      context.pending().put(id, pending);
      pending.forEach(write -> written.add(write.target()));
    }
    PossibleWrites possible = promotedOf(inside.possible());
    var net = new NetWrites(inside.writes());
    for (int i = 0; i < group.promoted().size(); i++) {
      check(i, possible, group instanceof MapOver ? written::contains : net::define);
    }
    // A write made before the group is kept without promotion, even if it took effect inside the
    // group.
    List<StateWrite> writes =
        new ArrayList<>(context.pending().released(entry, facts, surrounding));
    writes.addAll(certain);
    return new ExitState(facts, inside.completion(), writes, possible);
  }

  private void check(int index, PossibleWrites possible, Predicate<FieldPath> provided) {

    FieldPath path = group.promoted().get(index);
    DiagnosticPath at = site.path().field("promotedStatePaths").index(index);
    Field own = surrounding.withState(group.state()).find(path);
    if (own == null) {
      context.error(SCHEMA_SAFETY, at, "the group's state type has no path " + path);
      return;
    }
    Field outside = surrounding.find(path);
    if (outside == null) {
      context.error(SCHEMA_SAFETY, at, "the surrounding state type has no path " + path);
    } else if (!possible.typesAt(path).stream()
        .allMatch(type -> context.types().fits(type, outside.type()))) {
      context.error(
          SCHEMA_SAFETY, at, "a value written to " + path + " does not fit the surrounding state");
    }
    if (!(group instanceof MapOver)) {
      if (!own.required() && !provided.test(path)) {
        String advice =
            " is not certain to be written; route its writer's errors away inside the group";
        context.error(UNDEFINED_READ, at, path + advice);
      }
    } else if (!slots.contains(path)) {
      String message = "a map can promote only arrays, and " + path + " is not one";
      context.error(SCHEMA_SAFETY, at, message, site.name());
    } else if (!provided.test(path)) {
      context.error(
          UNDEFINED_READ, at, "the map's body does not write " + path + " for every item");
    }
  }

  /** A slot is promoted only if it is written whole, because no path leads into an array. */
  private boolean isPromoted(FieldPath target) {
    context.budget().chargeLookups(4L + target.length());
    return promoted.covers(target) && (slots.contains(target) || !slotPaths.covers(target));
  }

  private List<StateWrite> promotedOf(List<StateWrite> writes) {
    return writes.stream()
        .filter(write -> isPromoted(write.target()))
        .map(this::seenFromOutside)
        .toList();
  }

  private StateWrite seenFromOutside(StateWrite write) {
    if (write.type() == null || !slots.contains(write.target())) {
      return write;
    }
    SubtypeChecker types = context.types();
    PayloadType array = types.arrayOf(types.intern(write.type())).value;
    return new StateWrite(write.target(), array, write.defines(), write.pars());
  }

  private PossibleWrites promotedOf(PossibleWrites inside) {
    var outside = new PossibleWrites();
    inside.forEach(
        (target, type) -> {
          if (isPromoted(target)) {
            outside.add(target, slots.contains(target) ? context.types().arrayOf(type) : type);
          }
        });
    return outside;
  }
}
