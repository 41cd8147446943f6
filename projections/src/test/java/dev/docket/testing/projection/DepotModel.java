package dev.docket.testing.projection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A model of one tenant of the depot program. It writes at random, and keeps its own copy of what
 * committed.
 */
public final class DepotModel {
  public static final String REGION = "org.region";
  public static final String KEEPER = "org.keeper";
  public static final String ITEM = "stock.item";
  public static final String PROGRAM = program();

  /** Each projection allows {@code asOf}. */
  static final String PROGRAM_WITH_HISTORY =
      PROGRAM
          .replace("], fields: [", "], history: true, fields: [")
          .replace("  fields: [", "  history: true\n            fields: [");

  private static final Map<String, List<String>> STORED =
      Map.of(
          REGION, List.of("name"),
          KEEPER, List.of("name", "login", "region"),
          ITEM,
              List.of(
                  "title", "code", "kind", "amount", "price", "mass", "active", "due", "seen",
                  "keeper"));
  private static final Map<String, String> TARGETS = Map.of("region", REGION, "keeper", KEEPER);

  public final Actor clerk;
  private final Random random;
  private final Map<String, Map<String, Map<String, Object>>> instances =
      Map.of(REGION, new TreeMap<>(), KEEPER, new TreeMap<>(), ITEM, new TreeMap<>());
  private long serial;

  public DepotModel(String tenant, Random random) {
    this.clerk = Actor.of("a", tenant, "clerk");
    this.random = random;
  }

  public void fill(Docket docket, int items) {
    Map<String, Integer> sizes = Map.of(REGION, 3, KEEPER, 7, ITEM, items);
    for (String entity : List.of(REGION, KEEPER, ITEM)) {
      while (instances.get(entity).size() < sizes.get(entity)) {
        create(docket, entity);
      }
    }
  }

  /** One request, which may well be refused. */
  public void change(Docket docket) {
    String entity = SampleValues.pick(random, List.of(REGION, KEEPER, KEEPER, ITEM, ITEM, ITEM));
    List<String> ids = List.copyOf(instances.get(entity).keySet());
    int choice = random.nextInt(6);
    if (choice == 0 || ids.isEmpty()) {
      create(docket, entity);
      return;
    }
    String id = SampleValues.pick(random, ids);
    if (choice > 1) {
      update(docket, entity, id);
    } else if (commits(docket, entity + ".delete", id, new HashMap<>())) {
      instances.get(entity).remove(id);
    }
  }

  Collection<Map<String, Object>> rows(String entity) {
    return instances.get(entity).values();
  }

  /** A stored or computed value, through refs. */
  Object value(Map<String, Object> row, String path) {
    String[] steps = path.split("\\.", 2);
    if (steps.length == 2) {
      Object id = row.get(steps[0]);
      return id == null ? null : value(instances.get(TARGETS.get(steps[0])).get(id), steps[1]);
    }
    return switch (path) {
      case "scaled" -> 2 * (Long) row.get("serial");
      case "itemCount" -> members(ITEM, "keeper", row).count();
      case "held" ->
          members(KEEPER, "region", row)
              .mapToLong(keeper -> (Long) value(keeper, "itemCount"))
              .sum();
      case "worth" ->
          members(ITEM, "keeper", row)
              .filter(item -> Boolean.TRUE.equals(item.get("active")) && item.get("price") != null)
              .map(item -> (BigDecimal) item.get("price"))
              .reduce(new BigDecimal("0.00"), BigDecimal::add);
      default -> row.get(path);
    };
  }

  Stream<Map<String, Object>> members(String entity, String ref, Map<String, Object> parent) {
    return rows(entity).stream().filter(member -> parent.get("id").equals(member.get(ref)));
  }

  private void create(Docket docket, String entity) {
    String id =
        SampleValues.stored(random, "id")
            + (entity.equals(ITEM) ? SampleValues.pick(random, SampleValues.NAMES) : "");
    Map<String, Object> row = new HashMap<>();
    STORED.get(entity).forEach(field -> row.put(field, newValue(field)));
    if (commits(docket, entity + ".create", id, row)) {
      row.putAll(Map.of("id", id, "version", 1L, "serial", entity.equals(ITEM) ? ++serial : 0L));
      instances.get(entity).put(id, row);
    }
  }

  private void update(Docket docket, String entity, String id) {
    Map<String, Object> changes = new HashMap<>();
    for (int i = 0; i < 2; i++) {
      String field = SampleValues.pick(random, STORED.get(entity));
      changes.put(field, newValue(field));
    }
    Map<String, Object> row = instances.get(entity).get(id);
    if (commits(docket, entity + ".update", id, changes)
        && !row.entrySet().containsAll(changes.entrySet())) {
      row.putAll(changes);
      row.put("version", (Long) row.get("version") + 1);
    }
  }

  private Object newValue(String field) {
    if (random.nextInt(field.equals("code") ? 2 : 5) == 0) {
      return null;
    }
    if (!TARGETS.containsKey(field)) {
      return SampleValues.stored(random, field);
    }
    List<String> ids = List.copyOf(instances.get(TARGETS.get(field)).keySet());
    return ids.isEmpty() ? null : SampleValues.pick(random, ids);
  }

  private boolean commits(Docket docket, String action, String id, Map<String, Object> payload) {
    var command =
        new ActionCommand(action, id, null, Values.of(FieldValues.write(payload)), Map.of());
    payload.replaceAll((field, value) -> SampleValues.composed(value)); // As it is stored.
    ActionRecord record = docket.call(new ExecuteActions(clerk, ActionRequest.of(command)));
    if (record.error() != null) {
      assertThat(record.error().code())
          .as(record.error().toString())
          .isIn("UNIQUE_VIOLATION", "STILL_REFERENCED");
    }
    return record.error() == null;
  }

  private static String program() {
    try (var yaml = DepotModel.class.getResourceAsStream("depot.yaml")) {
      return new String(yaml.readAllBytes(), UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
