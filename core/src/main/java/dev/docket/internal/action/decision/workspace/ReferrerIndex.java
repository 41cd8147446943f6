package dev.docket.internal.action.decision.workspace;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the instances that refer to an instance: those that the state returns, adjusted for the
 * request's own writes.
 */
public final class ReferrerIndex {
  private record Link(String entity, String ref, String id) {}

  /** The instances that refer to one instance by one field. */
  private static final class Group {
    private List<InstanceTimeline> stored = List.of();
    private int askedFor;
    private final Set<InstanceTimeline> joined = new LinkedHashSet<>();
    private int departures;
  }

  private final Workspace workspace;
  private final Map<Link, Group> groups = new HashMap<>();

  ReferrerIndex(Workspace workspace) {
    this.workspace = workspace;
  }

  void onWrite(InstanceTimeline.Entry entry) {
    Entity entity = entry.after().entity();
    for (Field field : entity.slots()) {
      if (field.type() instanceof FieldType.Ref) {
        Object was = entry.before() == null ? null : entry.before().get(field);
        Object is = entry.after().get(field);
        if (was instanceof String id && !id.equals(is)) {
          group(entity, field, id).departures++;
        }
        if (is instanceof String id && !id.equals(was)) {
          group(entity, field, id).joined.add(entry.timeline());
        }
      }
    }
  }

  /** A collection as it stood at a moment, oldest first. */
  List<InstanceTimeline> members(InstanceTimeline parent, CollectionField collection, int moment) {
    Entity entity = workspace.program().entity(collection.of());
    Field ref = entity.field(collection.by());
    Group group = load(entity, ref, parent, DecisionLimits.MEMBERS + 1);
    List<InstanceTimeline> members = referring(group, ref, parent, moment);
    if (Math.max(group.stored.size(), members.size()) > DecisionLimits.MEMBERS) {
      throw tooMany(collection.token());
    }
    if (!group.joined.isEmpty()) {
      members.sort(
          Comparator.comparingLong(member -> requireNonNull(member.at(moment)).creationPosition()));
    }
    return members;
  }

  /** The instances that refer to the target now, for a command on each. */
  public List<InstanceTimeline> all(InstanceTimeline target, Entity entity, Field ref) {
    Group group = load(entity, ref, target, DecisionLimits.COMMANDS);
    if (group.stored.size() >= DecisionLimits.COMMANDS) {
      throw new DecisionLimits.ExceededException(
          "A request may come to at most %s commands, and the 'onDelete' of %s needs more."
              .formatted(DecisionLimits.COMMANDS, ref.token()));
    }
    return referring(group, ref, target, InstanceTimeline.NOW);
  }

  /**
   * Whether any instance still refers to the target by this field. It reads one more stored
   * referrer than the request has removed, which is enough to tell.
   */
  public boolean isReferredTo(InstanceTimeline target, Entity entity, Field ref) {
    int limit = group(entity, ref, target.key().id()).departures + 1;
    return !referring(load(entity, ref, target, limit), ref, target, InstanceTimeline.NOW)
        .isEmpty();
  }

  static DecisionLimits.ExceededException tooMany(String collection) {
    return new DecisionLimits.ExceededException(
        "An expression may read at most %s members of %s."
            .formatted(DecisionLimits.MEMBERS, collection));
  }

  private List<InstanceTimeline> referring(
      Group group, Field ref, InstanceTimeline target, int moment) {
    Collection<InstanceTimeline> candidates = group.stored;
    if (!group.joined.isEmpty()) {
      candidates = new LinkedHashSet<>(group.stored);
      candidates.addAll(group.joined);
    }
    workspace.budget().spend(candidates.size());
    List<InstanceTimeline> referring = new ArrayList<>(candidates.size());
    for (InstanceTimeline candidate : candidates) {
      Row row = candidate.at(moment);
      if (row != null && target.key().id().equals(row.get(ref))) {
        referring.add(candidate);
      }
    }
    return referring;
  }

  private Group load(Entity entity, Field ref, InstanceTimeline target, int limit) {
    String id = target.key().id();
    Group group = group(entity, ref, id);
    boolean answered = group.askedFor >= limit || group.stored.size() < group.askedFor;
    // Nothing stored refers to an instance that this request created.
    if (!answered && workspace.load(target).wasStored()) {
      group.stored = workspace.stored(state -> state.referring(entity, ref, id, limit));
      group.askedFor = limit;
    }
    return group;
  }

  private Group group(Entity entity, Field ref, String id) {
    return groups.computeIfAbsent(new Link(entity.name(), ref.name(), id), link -> new Group());
  }
}
