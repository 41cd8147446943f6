package dev.docket.internal.action.decision.workspace;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.blueprint.expression.LazyList;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One parent's members in one order. It merges those that the state returns, which it asks for only
 * as they are reached, with the request's own writes.
 */
final class OrderedMembers {

  /** A long walk reads ahead by one part in this many of what it has read. */
  private static final int READ_AHEAD = 16;

  private final Workspace workspace;
  private final MemberOrder order;
  private final InstanceTimeline parent;

  /** Each place that a member has had at any moment, as far as that is known. */
  private final NavigableMap<String, InstanceTimeline> places = new TreeMap<>();

  private final IdentityHashMap<Row, String> keys = new IdentityHashMap<>();
  private @Nullable Row lastStored;
  private int stored;
  private boolean ended;

  /** No member is now at or before this place, so a search for the first starts here. */
  private String vacated = MemberOrder.START;

  OrderedMembers(Workspace workspace, MemberOrder order, InstanceTimeline parent) {
    this.workspace = workspace;
    this.order = order;
    this.parent = parent;
  }

  void onWrite(InstanceTimeline member, Row row) {
    String key = key(row);
    places.put(key, member);
    if (key.compareTo(vacated) <= 0) {
      vacated = MemberOrder.START;
    }
  }

  Optional<Row> first() {
    return Optional.ofNullable(next(MemberOrder.START, workspace.moment(), 1))
        .map(place -> place.getValue().at(InstanceTimeline.NOW));
  }

  /** The members that there are by a moment, whatever is written while the list is read. */
  List<InstanceView> at(int moment) {
    int fixed = Math.min(moment, workspace.moment());
    return new LazyList<>() {
      private String after = MemberOrder.START;
      private int count;

      @Override
      protected @Nullable InstanceView readNext(long wanted) {
        Map.Entry<String, InstanceTimeline> place =
            next(after, fixed, (int) Math.min(wanted, DecisionLimits.MEMBERS + 1 - count));
        if (place == null) {
          return null;
        }
        if (count == DecisionLimits.MEMBERS) {
          throw ReferrerIndex.tooMany(order.token());
        }
        count++;
        after = place.getKey();
        return InstanceView.at(workspace, place.getValue(), moment);
      }
    };
  }

  private Map.@Nullable Entry<String, InstanceTimeline> next(String after, int moment, int wanted) {
    boolean seeksFirst = after.equals(MemberOrder.START) && moment == workspace.moment();
    String passed = seeksFirst ? vacated : after;
    while (true) {
      workspace.budget().spend(1);
      Map.Entry<String, InstanceTimeline> place = places.higherEntry(passed);
      if (!isReadUpTo(place == null ? MemberOrder.END : place.getKey())) {
        read(Math.max(wanted, 1 + stored / READ_AHEAD));
      } else if (place == null || isTaken(place, moment)) {
        return place;
      } else {
        passed = place.getKey();
        vacated = seeksFirst ? passed : vacated;
      }
    }
  }

  /** Nothing stored refers to an instance that this request created. */
  private boolean isReadUpTo(String key) {
    return ended
        || (parent.isLoaded() && !parent.wasStored())
        || (lastStored != null && key.compareTo(key(lastStored)) <= 0);
  }

  private boolean isTaken(Map.Entry<String, InstanceTimeline> place, int moment) {
    Row row = place.getValue().at(moment);
    return row != null
        && parent.key().id().equals(order.parentOf(row))
        && key(row).equals(place.getKey());
  }

  private void read(int limit) {
    Entity entity = workspace.program().entity(order.entity());
    List<InstanceTimeline> members =
        workspace.stored(
            state -> state.members(entity, order, parent.key().id(), lastStored, limit));
    for (InstanceTimeline member : members) {
      lastStored = requireNonNull(member.at(0));
      places.put(key(lastStored), member);
    }
    stored += members.size();
    ended = members.size() < limit;
  }

  private String key(Row row) {
    return keys.computeIfAbsent(row, order::key);
  }
}
