package dev.docket.internal.action.decision.workspace;

import dev.docket.internal.action.state.InstanceStruct;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instance as an expression reads it, either at a fixed moment of the request or with every
 * write so far. Its refs and collections lead to views of the same moment. Reading its id does not
 * load it.
 */
public final class InstanceView extends InstanceStruct {
  private final Workspace workspace;
  private final InstanceTimeline timeline;
  private final int moment;
  private final @Nullable Row candidate;

  private InstanceView(
      Workspace workspace, InstanceTimeline timeline, int moment, @Nullable Row candidate) {
    super(timeline.key());
    this.workspace = workspace;
    this.timeline = timeline;
    this.moment = moment;
    this.candidate = candidate;
  }

  public static InstanceView at(Workspace workspace, InstanceTimeline timeline, int moment) {
    return new InstanceView(workspace, timeline, moment, null);
  }

  /**
   * A view of an instance that is about to be created, or that is erased after its deletion. Its
   * collections are empty, and it is in no collection.
   */
  public static InstanceView proposed(
      Workspace workspace, InstanceTimeline timeline, Row candidate) {
    return new InstanceView(workspace, timeline, InstanceTimeline.NOW, candidate);
  }

  public InstanceTimeline timeline() {
    return timeline;
  }

  public Row row() {
    Row row = candidate != null ? candidate : workspace.load(timeline).lastAlive(moment);
    if (row == null) {
      throw new ExpressionFailure(
          "the " + timeline.entity().name() + " that it reads does not exist");
    }
    return row;
  }

  @Override
  public @Nullable Object field(String name) {
    Field field = timeline.entity().fields().get(name);
    if (field != null) {
      workspace.trace().addSelection(key(), name);
      Object value = row().get(field);
      return field.type() instanceof FieldType.Ref ref && value instanceof String id
          ? at(workspace, workspace.timeline(workspace.program().entity(ref.to()), id), moment)
          : value;
    }
    return switch (name) {
      case "id" -> key().id();
      case "version" -> row().version();
      default -> members(timeline.entity().collections().get(name));
    };
  }

  /** Only {@code erase} reads a tombstone, which has lost all its values. */
  @Override
  public boolean isErased(String name) {
    Field field = timeline.entity().fields().get(name);
    return field != null
        && row().get(field) == null
        && (row().deleted() || workspace.program().personal().looksErased(row(), field));
  }

  private @Nullable List<InstanceView> members(@Nullable CollectionField collection) {
    if (collection == null) {
      return null;
    }
    if (candidate != null) {
      return List.of();
    }
    if (collection.order() != null) {
      return workspace.members(collection.order(), key().id()).at(moment);
    }
    return workspace.referrers().members(timeline, collection, moment).stream()
        .map(member -> at(workspace, member, moment))
        .toList();
  }
}
