package dev.docket.internal.action.instance;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.writer.Snapshottable;
import java.util.function.Supplier;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Any entity's instance. Decisions read rows, which are a projection; this is the log's own view,
 * and it takes a change only if it follows from that. An altered table cannot make its way into
 * history.
 */
public final class Instance implements Snapshottable {
  @AggregateIdentifier private @Nullable String stream;
  private long version;
  private boolean deleted;
  private ObjectNode values = Json.object();

  /** All of an instance. It is keyed by field ids, so it outlives any change of program. */
  @StoredAs("instance.snapshot")
  public record Snapshot(long version, boolean deleted, ObjectNode values) {}

  /** For Axon. */
  Instance() {}

  public Instance(InstanceStream stream) {
    this.stream = stream.streamId().encode();
  }

  /** Takes a decision's change. Its prior values are this one's as today's types read them. */
  public void record(EntityCodec codec, Decision.Change change, String recordId) {
    record(InstanceEvent.of(codec, change), recordId, () -> asReadBy(codec));
  }

  /** Takes an event whose prior values are exactly this one's. */
  public void record(InstanceEvent event, String recordId) {
    record(event, recordId, () -> values);
  }

  private void record(InstanceEvent event, String recordId, Supplier<ObjectNode> converted) {
    if (!follows(event, converted)) {
      throw new IllegalStateException(
          "The read model disagrees with the log about "
              + Json.text(requireNonNull(stream))
              + ". Run verify, then rebuild.");
    }
    AggregateLifecycle.apply(event, MetaData.with(EventMetadata.RECORD, recordId));
  }

  @Override
  public Snapshot snapshot() {
    return new Snapshot(version, deleted, values.deepCopy());
  }

  @Override
  public long heapBytes() {
    return JsonWeight.heapBytes(values);
  }

  private boolean follows(InstanceEvent event, Supplier<ObjectNode> converted) {
    if (event instanceof InstanceEvent.Changed changed) {
      return isNext(changed.version())
          && (agrees(values, changed.before()) || agrees(converted.get(), changed.before()));
    }
    return event instanceof InstanceEvent.Deleted last ? isNext(last.version()) : version == 0;
  }

  private boolean isNext(long next) {
    return version > 0 && !deleted && next == version + 1;
  }

  /** A field that was added since has no value here. */
  private boolean agrees(ObjectNode own, ObjectNode claimed) {
    return claimed.properties().stream()
        .allMatch(
            field ->
                !values.has(field.getKey()) || field.getValue().equals(own.get(field.getKey())));
  }

  /** A widened number, for one, is written with more places. */
  private ObjectNode asReadBy(EntityCodec codec) {
    var row = new Row(codec.entity(), "", version, 0, false, codec.read(values, codec.backfills()));
    return codec.write(row, Field::isStored);
  }

  @EventSourcingHandler
  void on(InstanceEvent.Created created, @SourceId String stream) {
    this.stream = stream;
    version = 1;
    values.setAll(created.values());
  }

  @EventSourcingHandler
  void on(InstanceEvent.Changed changed) {
    version = changed.version();
    values.setAll(changed.after());
  }

  @EventSourcingHandler
  void on(InstanceEvent.Deleted last) {
    version = last.version();
    deleted = true;
    values = Json.object();
  }

  @EventSourcingHandler
  void on(Snapshot snapshot, @SourceId String stream) {
    this.stream = stream;
    version = snapshot.version();
    deleted = snapshot.deleted();
    values = snapshot.values().deepCopy();
  }
}
