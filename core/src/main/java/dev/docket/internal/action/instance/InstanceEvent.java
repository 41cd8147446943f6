package dev.docket.internal.action.instance;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.CitesEvidence;
import dev.docket.internal.log.StoredAs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One version of an instance. Values are stored fields only, under their ids; the stream names the
 * instance.
 */
public sealed interface InstanceEvent extends CitesEvidence {
  Set<Class<?>> TYPES = Set.of(Created.class, Changed.class, Deleted.class, Erased.class);

  /** The action that made this version, as it was named then. */
  String action();

  /** The values that it gives the instance. */
  default ObjectNode written() {
    return this instanceof Created created
        ? created.values()
        : this instanceof Changed changed
            ? changed.after()
            : this instanceof Erased erased ? erased.after() : Json.object();
  }

  /** A file is the only value that is stored as an object. */
  @Override
  default List<String> citedFiles() {
    List<String> digests = new ArrayList<>();
    for (JsonNode value : written()) {
      if (value.isObject()) {
        digests.add(FileValue.read(value).sha256());
      }
    }
    return digests;
  }

  /** Version 1, with every stored field. */
  @StoredAs("instance.created")
  record Created(String action, ObjectNode values) implements InstanceEvent {}

  /**
   * The fields that changed. Their prior values follow from the attempt's seed.
   *
   * @param before the prior values, which only format 1 stored
   */
  @StoredAs("instance.changed")
  record Changed(String action, long version, @Nullable ObjectNode before, ObjectNode after)
      implements InstanceEvent {}

  /** The last version, unless an erasure follows. */
  @StoredAs("instance.deleted")
  record Deleted(String action, long version) implements InstanceEvent {}

  /**
   * The instance's personal values are erased, here and wherever the log holds them. It may follow
   * a deletion.
   *
   * @param after the fields that changed
   */
  @StoredAs("instance.erased")
  record Erased(String action, long version, ObjectNode after) implements InstanceEvent {}

  static InstanceEvent of(EntityCodec codec, Decision.Change change) {
    Row before = change.before();
    Row after = change.after();
    if (before == null) {
      return new Created(change.action(), codec.write(after, Field::isStored));
    }
    if (after.deleted() && !change.erases()) {
      return new Deleted(change.action(), before.version() + 1);
    }
    Predicate<Field> changed =
        field -> field.isStored() && !Objects.equals(before.get(field), after.get(field));
    if (change.erases()) {
      return new Erased(change.action(), after.version(), codec.write(after, changed));
    }
    return new Changed(change.action(), after.version(), null, codec.write(after, changed));
  }
}
