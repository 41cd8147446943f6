package dev.docket.internal.projection.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.effect.EffectStatus;
import dev.docket.effect.ListEffects;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.effect.EffectHistory;
import dev.docket.internal.effect.EffectState;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.request.NameRules;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/** Queries the outbox within one transaction. */
public record OutboxReader(DSLContext sql, ReadModelCatalog catalog) {
  private static final String REFUSED = "refused";
  private static final List<String> STATUSES =
      Stream.concat(
              Stream.of(EffectStatus.values()).map(EffectStatus::toString), Stream.of(REFUSED))
          .toList();

  /** One effect, with the position by which it was found. */
  public record Item(String tenant, String effectId, long position, EffectState state) {}

  /** Reads from a snapshot, which holds only durable events. */
  public OutboxReader(ReadSnapshot snapshot) {
    this(snapshot.sql(), snapshot.catalog());
  }

  /**
   * Each lane with anything to do, and when the first of that is due. It takes one step of the
   * index for each.
   */
  public Map<DeliveryLane, Instant> lanes() {
    Map<DeliveryLane, Instant> lanes = new LinkedHashMap<>();
    for (var next = laneAfter("");
        !next.isEmpty();
        next = laneAfter(next.get(0).getKey().encode())) {
      lanes.put(next.get(0).getKey(), next.get(0).getValue());
    }
    return lanes;
  }

  /** The head of a lane, soonest first, whether due yet or not. */
  public List<Item> head(DeliveryLane lane, int limit) {
    return head(lane, "", limit);
  }

  /** The same, without one tenant's effects. */
  public List<Item> head(DeliveryLane lane, String except, int limit) {
    return items(
        "position",
        "lane = ? and tenant <> ? order by lane, due_us, position limit ?",
        lane.encode(),
        except,
        limit);
  }

  /** What follows an effect in its lane, as it stood there when it was read. */
  public List<Item> after(Item last, int limit) {
    long due = LogEntry.micros(requireNonNull(last.state().dueAt()));
    String clauses =
        "lane = ? and due_us >= ? and (due_us, position) > (?, ?) order by lane, due_us, position limit ?";
    String lane = DeliveryLane.of(last.state()).encode();
    return items("position", clauses, lane, due, due, last.position(), limit);
  }

  /** An effect, if anything is still to be done for it. */
  public Optional<Item> waiting(String effectId) {
    return items("position", "id = ?", effectId).stream()
        .filter(effect -> effect.state().dueAt() != null)
        .findFirst();
  }

  /**
   * As {@link #head}, without those behind an effect of their instance that is being tried. Format
   * 1's table holds none back.
   */
  public List<Item> headInOrder(DeliveryLane lane, String except, int limit) {
    if (catalog.isFormat1(OutboxModel.MODEL)) {
      return head(lane, except, limit);
    }
    return items(
        "position",
        """
        lane = ? and tenant <> ? and not exists (
          select 1 from %1$s ahead where ahead.tried = %1$s.instance and ahead.lane = %1$s.lane
          and (%1$s.tried is null or ahead.position < %1$s.position))
        order by lane, due_us, position limit ?"""
            .formatted(table()),
        lane.encode(),
        except,
        limit);
  }

  /** A lane's attempts that have no outcome, and whose leases end by a time. */
  public List<Item> leased(DeliveryLane lane, Instant until) {
    return items(
        "position", "lane = ? and due_us <= ? and leased", lane.encode(), LogEntry.micros(until));
  }

  /** Whether a tenant has an attempt with no outcome, whose lease ends between two times. */
  public boolean hasLease(String tenant, Instant after, Instant until) {
    String clauses = "lane = ? and due_us > ? and due_us <= ? and leased and tenant = ? limit 1";
    return lanes().keySet().stream()
        .anyMatch(
            lane ->
                !items(
                        "position",
                        clauses,
                        lane.encode(),
                        LogEntry.micros(after),
                        LogEntry.micros(until),
                        tenant)
                    .isEmpty());
  }

  /** What an adapter has delivered for a tenant past a position, in the order of delivery. */
  public List<Item> delivered(String adapter, String tenant, long after, int limit) {
    String clauses =
        "adapter = ? and delivered > ? and tenant = ? order by adapter, delivered limit ?";
    return items("delivered", clauses, adapter, after, tenant, limit);
  }

  /** The tenants for which an adapter has delivered anything past a position. */
  public Set<String> tenantsWithDeliveries(String adapter, long after) {
    String select =
        "select distinct tenant from " + table() + " where adapter = ? and delivered > ?";
    return Set.copyOf(JdbcStatements.query(sql, select, row -> row.getString(1), adapter, after));
  }

  public ListEffects.Page list(ListEffects query) {
    query.actor().require(Roles.OPERATOR, Roles.AUDITOR);
    check(query);
    var where = new StringBuilder("tenant = ? and position < ?");
    List<Object> values =
        new ArrayList<>(
            List.of(query.actor().tenant(), requireNonNullElse(query.before(), Long.MAX_VALUE)));
    if (REFUSED.equals(query.status())) {
      where.append(" and refused");
    } else if (query.status() != null) {
      where.append(" and status = ?");
      values.add(query.status());
    }
    if (query.target() != null) {
      where.append(" and target = ?");
      values.add(query.target());
    }
    values.add(query.limit() + 1);
    List<Item> found =
        items("position", where + " order by position desc limit ?", values.toArray());
    return new ListEffects.Page(
        found.stream()
            .limit(query.limit())
            .map(item -> EffectHistory.summary(item.effectId(), item.state()))
            .toList(),
        found.size() > query.limit() ? found.get(query.limit() - 1).position() : null);
  }

  private static void check(ListEffects query) {
    if (query.status() != null && !STATUSES.contains(query.status())) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "status must be one of " + String.join(", ", STATUSES) + ".");
    }
    if (query.target() != null && !NameRules.isValid(query.target(), FieldValues.MAX_ID_LENGTH)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "target " + NameRules.rule(FieldValues.MAX_ID_LENGTH) + ".");
    }
    if (query.limit() < 1 || query.limit() > ListEffects.MAX_LIMIT) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "limit must be from 1 to " + ListEffects.MAX_LIMIT + ".");
    }
  }

  private List<Map.Entry<DeliveryLane, Instant>> laneAfter(String lane) {
    return JdbcStatements.query(
        sql,
        "select lane, due_us from " + table() + " where lane > ? order by lane, due_us limit 1",
        row -> Map.entry(DeliveryLane.parse(row.getString(1)), LogEntry.instant(row.getLong(2))),
        lane);
  }

  private List<Item> items(String position, String condition, Object... values) {
    String select =
        "select tenant, id, " + position + ", state from " + table() + " where " + condition;
    return JdbcStatements.query(sql, select, OutboxReader::item, values);
  }

  private static Item item(ResultSet row) throws SQLException {
    return new Item(
        row.getString(1), row.getString(2), row.getLong(3), OutboxProjector.state(row.getBytes(4)));
  }

  private String table() {
    return OutboxModel.table(catalog.version(OutboxModel.MODEL));
  }
}
