package dev.docket.internal.projection.outbox;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.effect.WatchedEffects;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.WriterReadModels;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The read model with one row for each effect. Leases and outcomes are events, so a rebuild gives
 * the same rows and sends nothing again.
 */
public final class OutboxModel implements ReadModel<OutboxProjector> {
  public static final OutboxModel MODEL = new OutboxModel();

  private OutboxModel() {}

  /** The watched effects of whichever batch the writer is running when it is asked. */
  public static WatchedEffects watches(WriterReadModels live) {
    return new WatchedEffects() {
      @Override
      public boolean any() {
        return live.projector(MODEL).watchesAny();
      }

      @Override
      public List<WatchedEffect> on(InstanceStream instance) {
        return live.projector(MODEL).watches(instance);
      }
    };
  }

  static String table(ReadModelVersion edition) {
    return edition.name("effect");
  }

  @Override
  public String name() {
    return "outbox";
  }

  @Override
  public Set<Class<?>> events() {
    return EffectEvent.TYPES;
  }

  @Override
  public String shape(Program program) {
    return "2";
  }

  /**
   * {@code lane} and {@code due_us} are null unless something is to be done, and {@code watch}
   * unless a {@code while} is in force. {@code tried} repeats {@code instance} from the first
   * attempt until the effect is no longer pending.
   */
  @Override
  public void createTables(DSLContext sql, ReadModelVersion edition, Program program) {
    String text = sql.family() == SQLDialect.H2 ? "varchar" : "text collate \"C\"";
    sql.execute(
        ("create table "
                + table(edition)
                + """
         (id TEXT primary key, tenant TEXT not null, position bigint not null, adapter TEXT not null,
          target TEXT, status TEXT not null, refused boolean not null, lane TEXT, due_us bigint,
          leased boolean not null, instance bytea not null, tried bytea,
          watch_entity integer, watch bytea, delivered bigint, state bytea not null)""")
            .replace("TEXT", text));
    index(sql, edition, "watch", "watch_entity, watch", "watch_entity");
  }

  @Override
  public void createIndexes(DSLContext sql, ReadModelVersion edition, Program program) {
    index(sql, edition, "due", "lane, due_us, position", "lane");
    index(sql, edition, "tried", "tried", "tried");
    index(sql, edition, "delivered", "adapter, delivered", "delivered");
    index(sql, edition, "listed", "tenant, position desc", "tenant");
    index(sql, edition, "status", "tenant, status, position desc", "tenant");
  }

  private static void index(
      DSLContext sql, ReadModelVersion edition, String name, String columns, String present) {
    String partial = sql.family() == SQLDialect.H2 ? "" : " where " + present + " is not null";
    String index = edition.name("effect_" + name);
    sql.execute("create index %s on %s (%s)%s".formatted(index, table(edition), columns, partial));
  }

  @Override
  public OutboxProjector projector(DSLContext sql, ReadModelVersion edition, Program program) {
    return new OutboxProjector(sql, table(edition), Set.of());
  }

  @Override
  public OutboxProjector format1Projector(
      DSLContext sql, ReadModelVersion edition, Program program) {
    return new OutboxProjector(sql, table(edition), Set.of("instance", "tried"));
  }

  @Override
  public Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return Optional.of(tenant);
  }
}
