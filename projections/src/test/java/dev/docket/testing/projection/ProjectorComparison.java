package dev.docket.testing.projection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.State;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.InstanceProjector;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.jooq.ConnectionProvider;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * Compares two projectors given the same events: one that seldom flushes, and one whose tables are
 * read after every event. Further projectors update only their caches, as other nodes would, some
 * events behind and with caches of several sizes.
 */
final class ProjectorComparison {
  private final Program program;
  private final InstanceProjector lazy;

  /** As lazy, with room for all rows, and a count of its statements. */
  private final InstanceProjector caching;

  private int cachingStatements;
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
    lazy = newProjector(sql, new ReadModelVersion(9_001), 1);
    ConnectionProvider counting =
        new ConnectionProvider() {
          @Override
          public Connection acquire() {
            cachingStatements++;
            return sql.connectionResult(connection -> connection);
          }

          @Override
          public void release(Connection connection) {}
        };
    caching =
        newProjector(DSL.using(counting, sql.dialect()), new ReadModelVersion(9_003), 8 << 20);
    eager = newProjector(sql, new ReadModelVersion(9_002), 1);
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
    caching.apply(event);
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
                  .isEqualTo(question.apply(written.state(tenant)))
                  .isEqualTo(question.apply(caching.state(tenant))));
      compared += questions.size();
      lazy.flush();
      caching.flush();
    }
  }

  /**
   * The statements that it takes to learn of an id, each unique key and each ref that it is new.
   */
  int statementsForNewKey(Entity entity, String key) {
    int before = cachingStatements;
    assertThat(lacks(caching.state(tenant), entity, key)).isTrue();
    return cachingStatements - before;
  }

  private static boolean lacks(State state, Entity entity, String key) {
    return state.find(entity, key).isEmpty()
        && entity.uniqueKeys().stream().allMatch(own -> state.holder(entity, own, key).isEmpty())
        && entity.slots().stream()
            .filter(field -> field.type() instanceof FieldType.Ref)
            .allMatch(ref -> state.referring(entity, ref, key, 1).isEmpty());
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
    questions.put(
        List.of(row.key(), "new"), state -> lacks(state, entity, "new " + compared + row.id()));
    for (QualifiedField referrer : entity.referrers()) {
      Entity member = program.blueprint().entity(referrer.entity());
      for (int limit : List.of(1, Integer.MAX_VALUE)) {
        questions.put(
            List.of(row.key(), referrer, limit),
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

  private InstanceProjector newProjector(
      DSLContext sql, ReadModelVersion version, long cacheBytes) {
    InstanceReadModel model = InstanceReadModel.withCacheBytes(cacheBytes);
    model.createTables(sql, version, program);
    model.createIndexes(sql, version, program);
    return model.projector(sql, version, program);
  }
}
