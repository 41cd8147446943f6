package dev.docket.testing;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.state.State;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One tenant's instances in a map. It scans for every answer, and notes each question. */
public final class InMemoryState implements State {
  private final Map<InstanceKey, Row> rows = new LinkedHashMap<>();
  private final Map<String, Long> numbers = new HashMap<>();
  private final List<String> questions = new ArrayList<>();
  private final LanguageVersion language;

  public InMemoryState() {
    this(LanguageVersion.LATEST);
  }

  /** The language version decides which values of a unique key are the same. */
  public InMemoryState(LanguageVersion language) {
    this.language = language;
  }

  /** Takes what a decision committed. */
  public void apply(Decision decision) {
    decision.affected().forEach(this::put);
    numbers.putAll(decision.numbers());
  }

  public void put(Row row) {
    rows.put(
        row.key(),
        row.creationPosition() >= Row.PROVISIONAL_POSITION
            ? row.withCreationPosition(rows.size() + 1)
            : row);
  }

  public List<Row> rows() {
    return List.copyOf(rows.values());
  }

  /** The questions since this was last called. */
  public List<String> takeQuestions() {
    List<String> asked = List.copyOf(questions);
    questions.clear();
    return asked;
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    questions.add("find " + entity.name() + " " + id);
    return Optional.ofNullable(rows.get(new InstanceKey(entity.name(), id)));
  }

  @Override
  public List<Row> referring(Entity entity, Field ref, String id, int limit) {
    questions.add("referring " + entity.name() + "." + ref.name() + " " + id + " " + limit);
    return live(entity).filter(row -> id.equals(row.get(ref))).limit(limit).toList();
  }

  @Override
  public List<Row> members(Entity entity, MemberOrder order, String parent, Row after, int limit) {
    questions.add("members " + order.token() + " " + parent + " after " + after);
    return order.select(
        live(entity).filter(row -> parent.equals(order.parentOf(row))).toList(), after, limit);
  }

  @Override
  public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    questions.add("holder " + key.token() + " " + digest);
    return live(entity)
        .filter(row -> digest.equals(UniqueKeyDigest.digest(row, key, language)))
        .map(Row::id)
        .findAny();
  }

  @Override
  public long lastNumber(String sequence) {
    questions.add("lastNumber " + sequence);
    return numbers.getOrDefault(sequence, 0L);
  }

  private Stream<Row> live(Entity entity) {
    return rows.values().stream()
        .filter(row -> !row.deleted() && row.entity().name().equals(entity.name()));
  }
}
