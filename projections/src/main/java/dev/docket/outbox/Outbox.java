package dev.docket.outbox;

import dev.docket.deployment.Program;
import dev.docket.effect.EffectEvent;
import dev.docket.effect.Watches;
import dev.docket.instance.InstanceStream;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.ReadModel;
import java.util.List;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The read model with one row for each effect. Leases and outcomes are events, so a rebuild gives
 * the same rows and sends nothing again.
 */
public final class Outbox implements ReadModel<OutboxKeeper> {
  public static final Outbox MODEL = new Outbox();

  private Outbox() {}

  /** The watched effects of whichever batch the writer is running when it is asked. */
  public static Watches watches(LiveModels live) {
    return new Watches() {
      @Override
      public boolean any() {
        return live.keeper(MODEL).watchesAny();
      }

      @Override
      public List<Watch> on(InstanceStream instance) {
        return live.keeper(MODEL).watches(instance);
      }
    };
  }

  static String table(Edition edition) {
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
  public void create(DSLContext sql, Edition edition, Program program) {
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
  public void index(DSLContext sql, Edition edition, Program program) {
    index(sql, edition, "due", "lane, due_us, position", "lane");
    index(sql, edition, "tried", "tried", "tried");
    index(sql, edition, "delivered", "adapter, delivered", "delivered");
    index(sql, edition, "listed", "tenant, position desc", "tenant");
    index(sql, edition, "status", "tenant, status, position desc", "tenant");
  }

  private static void index(
      DSLContext sql, Edition edition, String name, String columns, String present) {
    sql.execute(
        "create index "
            + edition.name("effect_" + name)
            + " on "
            + table(edition)
            + " ("
            + columns
            + ")"
            + (sql.family() == SQLDialect.H2 ? "" : " where " + present + " is not null"));
  }

  @Override
  public OutboxKeeper keeper(DSLContext sql, Edition edition, Program program) {
    return new OutboxKeeper(sql, table(edition));
  }
}
