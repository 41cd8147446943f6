package dev.docket.internal.projection.verification;

import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.admission.cluster.Cluster;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.bulk.JobAggregate;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.ScheduleFirings;
import dev.docket.internal.deployment.Deployment;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.effect.Effect;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.Snapshottable;
import dev.docket.proof.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventsourcing.GenericAggregateFactory;
import org.axonframework.modelling.command.inspection.AggregateModel;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Compares an aggregate's stored snapshot with the state that its events give. */
public final class SnapshotCheck {
  private final LogReader log;
  private final Map<String, Source<?>> sources =
      Map.of(
          InstanceStream.KIND,
          Source.of(Instance.class),
          ClusterId.KIND,
          Source.of(Cluster.class),
          DeploymentJournal.STREAM.kind(),
          Source.of(Deployment.class),
          Effect.KIND,
          Source.of(Effect.class),
          JobKey.KIND,
          Source.of(JobAggregate.class),
          ScheduleFirings.KIND,
          Source.of(ScheduleFirings.class));

  /** A row of the snapshots' table. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared whole.
  public record Stored(String stream, long sequence, String type, int revision, byte[] payload) {}

  private record Source<T extends Snapshottable>(AggregateModel<T> model) {
    static <T extends Snapshottable> Source<T> of(Class<T> type) {
      return new Source<>(AggregateRepositories.model(type));
    }

    /** Null if the stream ends before the snapshot's sequence number. */
    @Nullable Object snapshot(LogReader log, Stored stored) {
      T aggregate = null;
      for (long next = 0; next <= stored.sequence(); ) {
        int limit = (int) Math.min(LogReader.PAGE - 1, stored.sequence() - next) + 1;
        List<LogEntry> page = log.stream(stored.stream(), next, limit);
        if (page.isEmpty()) {
          return null;
        }
        for (LogEntry entry : page) {
          DomainEventMessage<?> event = message(entry);
          if (aggregate == null) {
            aggregate =
                new GenericAggregateFactory<>(model).createAggregateRoot(entry.stream(), event);
          }
          model.publish(event, aggregate);
        }
        next += page.size();
      }
      return aggregate == null ? null : aggregate.snapshot();
    }

    private DomainEventMessage<?> message(LogEntry entry) {
      LoggedEvent event = LogFormat.CODEC.decode(entry);
      return new GenericDomainEventMessage<>(
          model.type(),
          entry.stream(),
          entry.sequence(),
          event.payload(),
          event.metadata().asMap());
    }
  }

  public SnapshotCheck(LogReader log) {
    this.log = log;
  }

  /** Skips a snapshot whose type or revision this release ignores when it loads an aggregate. */
  public Optional<Finding> check(Stored stored) {
    if (LogFormat.CODEC.classOf(stored.type(), stored.revision()).isEmpty() || agrees(stored)) {
      return Optional.empty();
    }
    List<LogEntry> last = log.stream(stored.stream(), stored.sequence(), 1);
    Long position = last.isEmpty() ? null : last.get(0).position();
    String message =
        "The snapshot of " + Json.text(stored.stream()) + " is not what its events give.";
    return Optional.of(new Finding(Finding.Kind.SNAPSHOT, position, null, message));
  }

  private boolean agrees(Stored stored) {
    Source<?> source =
        stored.stream().contains("/") ? sources.get(StreamId.parse(stored.stream()).kind()) : null;
    Object expected = source == null ? null : source.snapshot(log, stored);
    try {
      return expected != null
          && LogFormat.CODEC.nameOf(expected.getClass()).value().equals(stored.type())
          && Json.parse(Json.text(expected)).equals(Json.MAPPER.readTree(stored.payload()));
    } catch (JacksonException unreadable) {
      return false;
    }
  }
}
