package dev.docket.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.Entity;
import dev.docket.deployment.Program;
import dev.docket.instance.InstanceFold;
import dev.docket.json.CanonicalJson;
import dev.docket.json.Json;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.TrailingModel;
import dev.docket.readmodel.Workshop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import tools.jackson.databind.node.ArrayNode;

/**
 * The read model of every instance after each record, as the program in force sees it. A table has
 * the columns of the current one, and a row for each range of the log in which they did not change.
 * Each {@link Era} adds tables with the values that an earlier program gave.
 */
public final class HistoryTables implements TrailingModel {
  public static final HistoryTables MODEL = new HistoryTables();

  /** Raise this when the same program would fill the tables differently. */
  private static final int CODE_VERSION = 2;

  private final Cache<Program, String> shapes = Caffeine.newBuilder().weakKeys().build();

  private HistoryTables() {}

  /**
   * Selects the rows that were valid at a position. A position inside a record shows none of that
   * record.
   */
  public static Condition standingAt(long position) {
    return DSL.condition("since <= {0} and till > {0}", DSL.inline(position));
  }

  /** Selects each instance as it is now, or as it was before it was deleted. */
  public static Condition lastStanding() {
    return DSL.condition("latest = true");
  }

  @Override
  public String name() {
    return "history";
  }

  @Override
  public Set<Class<?>> events() {
    return InstanceFold.EVENTS;
  }

  @Override
  public String shape(LogReader log, Program program) {
    return shapes.get(
        program,
        key -> {
          ArrayNode shape = Json.array().add(CODE_VERSION).add(Shape.of(key));
          for (Era era : Eras.before(log, key)) {
            shape.add(era.from()).add(era.till()).add(era.program().blueprint().revision());
            era.folded().forEach(entity -> shape.add(entity.name()));
          }
          return CanonicalJson.digest(shape);
        });
  }

  @Override
  public void create(Workshop workshop, Edition edition, Program program) {
    create(workshop.sql(), edition, program, program.blueprint().entities().values());
    for (Era era : Eras.before(workshop.log(), program)) {
      create(workshop.sql(), era.within(edition), era.program(), era.folded());
    }
  }

  @Override
  public Keeper keeper(Workshop workshop, Edition edition, Program program) {
    DSLContext sql = workshop.sql();
    List<Era> eras = Eras.before(workshop.log(), program);
    int count = eras.size() + 1;
    Collection<Entity> all = program.blueprint().entities().values();
    List<Keeper> keepers = new ArrayList<>();
    keepers.add(new HistoryKeeper(sql, edition, program, all, 0, VersionTable.OPEN, count));
    for (Era era : eras) {
      keepers.add(
          new HistoryKeeper(
              sql,
              era.within(edition),
              era.program(),
              era.folded(),
              era.from(),
              era.till(),
              count));
    }
    return new Keeper() {
      @Override
      public void apply(Recorded event) {
        keepers.forEach(keeper -> keeper.apply(event));
      }

      @Override
      public void flush() {
        keepers.forEach(Keeper::flush);
      }
    };
  }

  private static void create(
      DSLContext sql, Edition edition, Program program, Collection<Entity> entities) {
    for (Entity entity : entities) {
      new VersionTable(sql, edition, new EntityTable(program.codec(entity))).create();
    }
  }
}
