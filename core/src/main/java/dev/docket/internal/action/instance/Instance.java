package dev.docket.internal.action.instance;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.writer.Snapshottable;
import java.util.Map;
import java.util.Objects;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.annotation.MetaDataValue;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The log's own view of any entity's instance. Decisions read rows, which are a projection. This
 * aggregate accepts a change only if its version and prior values follow from the events, so an
 * altered table cannot make its way into history.
 *
 * <p>It holds its values as JSON only until it has seen that a decided row has exactly the same
 * ones. From then on it refers to that immutable row, which the writer's row cache holds too, so
 * the values are in memory once.
 */
public final class Instance implements Snapshottable {
  /**
   * The key under which an event's metadata carries the values that it leads to, until it is
   * stored.
   */
  private static final String NEXT_VALUES = "nextValues";

  /** A snapshot up to this size costs less to write than one block costs to read. */
  private static final int SMALL_BYTES = 8 << 10;

  @AggregateIdentifier private @Nullable String stream;
  private long version;
  private boolean deleted;
  private Values values = JsonValues.NONE;

  /** All of an instance. It is keyed by field ids, so it outlives any change of program. */
  @StoredAs("instance.snapshot")
  public record Snapshot(long version, boolean deleted, ObjectNode values) {}

  /** The stored values that the events give. */
  private sealed interface Values {
    /** By field id, in an object that the caller may change. */
    ObjectNode toJson();

    long heapBytes();
  }

  private record JsonValues(ObjectNode json) implements Values {
    static final JsonValues NONE = new JsonValues(Json.object());

    @Override
    public ObjectNode toJson() {
      return json.deepCopy();
    }

    @Override
    public long heapBytes() {
      return JsonWeight.heapBytes(json);
    }
  }

  private record RowValues(EntityCodec codec, Row row) implements Values {
    @Override
    public ObjectNode toJson() {
      return codec.write(row, Field::isStored);
    }

    @Override
    public long heapBytes() {
      return row.heapBytes();
    }

    boolean areThoseOf(EntityCodec otherCodec, Row other) {
      if (!codec.equals(otherCodec)) {
        return false;
      }
      for (Field field : row.entity().slots()) {
        if (field.isStored() && !Objects.equals(row.get(field), other.get(field))) {
          return false;
        }
      }
      return true;
    }
  }

  /** For Axon. */
  Instance() {}

  Instance(InstanceStream stream) {
    this.stream = stream.streamId().encode();
  }

  /** Applies a decision's change, or throws if it does not follow from this instance's events. */
  void record(EntityCodec codec, Decision.Change change, String recordId, DecidedRows rows) {
    InstanceEvent event = InstanceEvent.of(codec, change);
    Row before = change.before();
    requireAgreement(
        before == null
            ? version == 0
            : version > 0 && deleted == before.deleted() && before.version() == version);
    Values next = new RowValues(codec, change.after());
    if (event instanceof InstanceEvent.Changed changed) {
      requireAgreement(changed.version() == version + 1);
      if (!(values instanceof RowValues own && own.areThoseOf(codec, requireNonNull(before)))) {
        requireAgreement(hasPriorValues(codec, requireNonNull(before), changed.after()));
        Values logged = valuesAfter(changed);
        // They differ if a field was added, dropped or widened since the instance was created.
        next =
            CanonicalJson.text(logged.toJson()).equals(CanonicalJson.text(next.toJson()))
                ? next
                : logged;
      }
    }
    AggregateLifecycle.apply(
        event,
        MetaData.from(
            Map.of(
                EventMetadata.RECORD, recordId, LoggedEvent.ATTACHMENT, rows, NEXT_VALUES, next)));
  }

  @Override
  public Snapshot snapshot() {
    return new Snapshot(version, deleted, values.toJson());
  }

  @Override
  public long heapBytes() {
    return values.heapBytes();
  }

  /** Many instances never change, and their one event serves as well as a snapshot. */
  @Override
  public boolean prefersFreshSnapshot() {
    return version > 1 && heapBytes() <= SMALL_BYTES;
  }

  private void requireAgreement(boolean agrees) {
    if (!agrees) {
      throw new IllegalStateException(
          "The read model disagrees with the log about "
              + Json.text(requireNonNull(stream))
              + ". Run verify, then rebuild.");
    }
  }

  /**
   * Compares the claimed values with the logged ones as today's types read them, since a widened
   * number is written with more places. A field that was added since has no logged value.
   */
  private boolean hasPriorValues(EntityCodec codec, Row before, ObjectNode changed) {
    ObjectNode claimed = codec.write(before, Field::isStored).retain(changed.propertyNames());
    ObjectNode logged = values.toJson();
    var row = new Row(codec.entity(), "", version, 0, false, codec.read(logged, codec.backfills()));
    ObjectNode converted = codec.write(row, Field::isStored);
    return claimed.properties().stream()
        .allMatch(
            field ->
                !logged.has(field.getKey())
                    || field.getValue().equals(converted.get(field.getKey())));
  }

  private Values valuesAfter(InstanceEvent.Changed changed) {
    return new JsonValues(values.toJson().setAll(changed.after()));
  }

  @EventSourcingHandler
  void on(
      InstanceEvent.Created created,
      @SourceId String stream,
      @MetaDataValue(NEXT_VALUES) @Nullable Object next) {
    this.stream = stream;
    version = 1;
    values = next instanceof Values known ? known : new JsonValues(created.values());
  }

  @EventSourcingHandler
  void on(InstanceEvent.Changed changed, @MetaDataValue(NEXT_VALUES) @Nullable Object next) {
    version = changed.version();
    values = next instanceof Values known ? known : valuesAfter(changed);
  }

  @EventSourcingHandler
  void on(InstanceEvent.Deleted last) {
    version = last.version();
    deleted = true;
    values = JsonValues.NONE;
  }

  @EventSourcingHandler
  void on(InstanceEvent.Erased erased) {
    version = erased.version();
    values = new JsonValues(values.toJson().setAll(erased.after()));
  }

  @EventSourcingHandler
  void on(Snapshot snapshot, @SourceId String stream) {
    this.stream = stream;
    version = snapshot.version();
    deleted = snapshot.deleted();
    values = new JsonValues(snapshot.values());
  }
}
