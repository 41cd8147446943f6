package dev.docket.instance;

import static java.util.Objects.requireNonNull;

import dev.docket.json.Json;
import dev.docket.json.Weight;
import dev.docket.log.EventMetadata;
import dev.docket.log.StoredAs;
import dev.docket.writer.Snapshotted;
import java.math.BigDecimal;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Any entity's instance. Decisions read rows, which are a projection; this is the log's own view,
 * and it takes a change only if it follows from that. An altered table cannot make its way into
 * history.
 */
public final class Instance implements Snapshotted {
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

  public void record(InstanceEvent event, String recordId) {
    if (!follows(event)) {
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
    return Weight.heapBytes(values);
  }

  private boolean follows(InstanceEvent event) {
    if (event instanceof InstanceEvent.Changed changed) {
      return isNext(changed.version())
          && changed.before().properties().stream()
              .allMatch(before -> holds(before.getKey(), before.getValue()));
    }
    return event instanceof InstanceEvent.Deleted last ? isNext(last.version()) : version == 0;
  }

  private boolean isNext(long next) {
    return version > 0 && !deleted && next == version + 1;
  }

  /** A field added since has no value here, and a widened number is written with more places. */
  private boolean holds(String field, JsonNode claimed) {
    JsonNode own = values.get(field);
    if (own == null || own.equals(claimed)) {
      return true;
    }
    try {
      return new BigDecimal(own.asString()).compareTo(new BigDecimal(claimed.asString())) == 0;
    } catch (NumberFormatException notNumbers) {
      return false;
    }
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
