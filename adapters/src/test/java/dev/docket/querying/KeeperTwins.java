package dev.docket.querying;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.blueprint.Entity;
import dev.docket.blueprint.FieldName;
import dev.docket.blueprint.UniqueKey;
import dev.docket.deployment.Program;
import dev.docket.instance.InstanceEvent;
import dev.docket.instance.InstanceStream;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Edition;
import dev.docket.state.Row;
import dev.docket.state.State;
import dev.docket.state.UniqueValue;
import dev.docket.tables.InstanceKeeper;
import dev.docket.tables.InstanceTables;
import dev.docket.tables.StoredInstances;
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
final class KeeperTwins {
  private final Program program;
  private final InstanceKeeper lazy;
  private final InstanceKeeper eager;
  private final StoredInstances written;
  private final String tenant;

  /** Everything worth asking: each row, ref and unique value that has ever been seen. */
  private final Map<List<Object>, Function<State, Object>> questions = new LinkedHashMap<>();

  private final List<InstanceKeeper> followers = new ArrayList<>();
  private final List<Recorded> unfollowed = new ArrayList<>();
  private final Random random = new Random(1);
  private long compared;

  KeeperTwins(DSLContext sql, Program program, String tenant) {
    this.program = program;
    this.tenant = tenant;
    lazy = keeper(sql, new Edition(9_001));
    eager = keeper(sql, new Edition(9_002));
    written = new StoredInstances(sql, new Edition(9_002), program);
    for (long bytes : List.of(4L << 10, 16L << 10, 64L << 10, 8L << 20)) {
      followers.add(InstanceTables.caching(bytes).keeper(sql, new Edition(9_002), program));
    }
    questions.put(List.of("item"), state -> state.lastNumber("item"));
  }

  void apply(Recorded event, boolean flush) {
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
  private void catchUpAndAsk(InstanceKeeper follower) {
    unfollowed.forEach(follower::follow);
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
    for (FieldName referrer : entity.referrers()) {
      Entity member = program.blueprint().entity(referrer.entity());
      for (int limit : List.of(1, Integer.MAX_VALUE)) {
        questions.put(
            List.of(row.key(), limit),
            state -> state.referring(member, member.field(referrer.field()), row.id(), limit));
      }
    }
    for (UniqueKey key : entity.uniqueKeys()) {
      String digest = UniqueValue.digest(row, key);
      if (digest != null) {
        questions.put(List.of(key, digest), state -> state.holder(entity, key, digest));
      }
    }
  }

  private InstanceKeeper keeper(DSLContext sql, Edition edition) {
    InstanceTables model = InstanceTables.caching(1);
    model.create(sql, edition, program);
    model.index(sql, edition, program);
    return model.keeper(sql, edition, program);
  }
}
