package dev.docket.testing.projection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.State;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.InstanceProjector;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.jooq.DSLContext;

/**
 * Compares two projectors given the same events: one that seldom flushes, and one whose tables are
 * read after every event. Further projectors update only their caches, as other nodes would, some
 * events behind and with caches of several sizes.
 */
final class ProjectorComparison {
  private final Program program;
  private final InstanceProjector lazy;
  private final InstanceProjector eager;
  private final StoredInstances written;
  private final String tenant;

  /** Everything worth asking: each row, ref and unique value that has ever been seen. */
  private final Map<List<Object>, Function<State, Object>> questions = new LinkedHashMap<>();

  private final List<InstanceProjector> followers = new ArrayList<>();
  private final List<LoggedEvent> unfollowed = new ArrayList<>();
  private final Random random = new Random(1);
  private long compared;

  ProjectorComparison(DSLContext sql, Program program, String tenant) {
    this.program = program;
    this.tenant = tenant;
    lazy = newProjector(sql, new ReadModelVersion(9_001));
    eager = newProjector(sql, new ReadModelVersion(9_002));
    written = new StoredInstances(sql, new ReadModelVersion(9_002), program);
    for (long bytes : List.of(4L << 10, 16L << 10, 64L << 10, 8L << 20)) {
      followers.add(
          InstanceReadModel.withCacheBytes(bytes)
              .projector(sql, new ReadModelVersion(9_002), program));
    }
    questions.put(List.of("item"), state -> state.lastNumber("item"));
  }

  void apply(LoggedEvent event, boolean flush) {
    lazy.apply(event);
    eager.apply(event);
    eager.flush();
    if (event.payload() instanceof InstanceEvent) {
      InstanceStream stream = InstanceStream.of(event.stream());
      learn(
          written
              .state(tenant)
              .find(program.codec(stream.entityId()).orElseThrow().entity(), stream.id())
              .orElseThrow());
    }
    unfollowed.add(event);
    if (random.nextInt(4) == 0) {
      followers.forEach(this::catchUpAndAsk);
      unfollowed.clear();
    }
    if (flush) {
      questions.forEach(
          (name, question) ->
              assertThat(question.apply(lazy.state(tenant)))
                  .as("%s", name)
                  .isEqualTo(question.apply(written.state(tenant))));
      compared += questions.size();
      lazy.flush();
    }
  }

  long compared() {
    return compared;
  }

  /** Asking only for some rows leaves a cache with members that lack parents, and the reverse. */
  private void catchUpAndAsk(InstanceProjector follower) {
    unfollowed.forEach(follower::applyToCache);
    questions.forEach(
        (name, question) -> {
          if (name.size() == 1 && random.nextInt(4) == 0) {
            assertThat(question.apply(follower.state(tenant)))
                .as("%s, on another node", name)
                .isEqualTo(question.apply(written.state(tenant)));
          }
        });
  }

  private void learn(Row row) {
    Entity entity = row.entity();
    questions.put(List.of(row.key()), state -> state.find(entity, row.id()));
    for (QualifiedField referrer : entity.referrers()) {
      Entity member = program.blueprint().entity(referrer.entity());
      for (int limit : List.of(1, Integer.MAX_VALUE)) {
        questions.put(
            List.of(row.key(), limit),
            state -> state.referring(member, member.field(referrer.field()), row.id(), limit));
      }
    }
    for (UniqueKey key : entity.uniqueKeys()) {
      String digest = UniqueKeyDigest.digest(row, key);
      if (digest != null) {
        questions.put(List.of(key, digest), state -> state.holder(entity, key, digest));
      }
    }
  }

  private InstanceProjector newProjector(DSLContext sql, ReadModelVersion version) {
    InstanceReadModel model = InstanceReadModel.withCacheBytes(1);
    model.createTables(sql, version, program);
    model.createIndexes(sql, version, program);
    return model.projector(sql, version, program);
  }
}
