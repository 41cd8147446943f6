package dev.docket.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.Entity;
import dev.docket.deployment.Program;
import dev.docket.instance.InstanceEvent;
import dev.docket.json.CanonicalJson;
import dev.docket.json.Json;
import dev.docket.log.LogReader;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.TrailingModel;
import dev.docket.readmodel.Workshop;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/**
 * Every instance as it stood after each record, as the program in force sees it. A table has the
 * columns of the live one, and a row for each stretch of the log in which they did not change.
 */
public final class HistoryTables implements TrailingModel {
  public static final HistoryTables MODEL = new HistoryTables();

  /** Raise this when the same program would fill the tables differently. */
  private static final int CODE_VERSION = 1;

  private final Cache<Program, String> shapes = Caffeine.newBuilder().weakKeys().build();

  private HistoryTables() {}

  /** The rows that stood at a position. One inside a record shows none of that record. */
  public static Condition standingAt(long position) {
    return DSL.condition("since <= {0} and till > {0}", DSL.inline(position));
  }

  /** Each instance as it now stands, or as it stood before it was deleted. */
  public static Condition lastStanding() {
    return DSL.condition("latest = true");
  }

  @Override
  public String name() {
    return "history";
  }

  @Override
  public Set<Class<?>> events() {
    return InstanceEvent.TYPES;
  }

  @Override
  public String shape(LogReader log, Program program) {
    return shapes.get(
        program, key -> CanonicalJson.digest(Json.array().add(CODE_VERSION).add(Shape.of(key))));
  }

  @Override
  public void create(Workshop workshop, Edition edition, Program program) {
    for (Entity entity : program.blueprint().entities().values()) {
      new VersionTable(workshop.sql(), edition, new EntityTable(program.codec(entity))).create();
    }
  }

  @Override
  public Keeper keeper(Workshop workshop, Edition edition, Program program) {
    return new HistoryKeeper(workshop.sql(), edition, program);
  }
}
