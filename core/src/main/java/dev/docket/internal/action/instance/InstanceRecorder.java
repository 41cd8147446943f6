package dev.docket.internal.action.instance;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.writer.AggregateRepositories;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.axonframework.modelling.command.Aggregate;
import org.axonframework.modelling.command.Repository;

/**
 * Applies a decision's changes to their {@link Instance} aggregates, in the current unit of work.
 */
public final class InstanceRecorder {
  private final Repository<Instance> instances;

  public InstanceRecorder(AggregateRepositories aggregates) {
    instances = aggregates.cached(Instance.class);
  }

  /**
   * Each affected row is attached to its instance's first event. The last event also takes the rows
   * that have no event, because only their counts or sums changed.
   */
  public void record(Program program, String tenant, Decision decision, String recordId) {
    Map<InstanceKey, Row> unattached = new LinkedHashMap<>();
    decision.affected().forEach(row -> unattached.put(row.key(), row));
    int left = decision.changes().size();
    for (Decision.Change change : decision.changes()) {
      var rows =
          new DecidedRows(
              --left == 0
                  ? List.copyOf(unattached.values())
                  : Stream.ofNullable(unattached.remove(change.after().key())).toList());
      EntityCodec codec = program.codec(change.after().entity());
      var stream = new InstanceStream(tenant, codec.id(), change.after().id());
      Aggregate<Instance> instance =
          change.before() == null
              ? AggregateRepositories.create(instances, () -> new Instance(stream))
              : instances.load(stream.streamId().encode());
      instance.execute(root -> root.record(codec, change, recordId, rows));
    }
  }
}
