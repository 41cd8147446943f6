package dev.docket.internal.cli.generate;

import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A seeded program whose names and texts are hard for Java, with commands that it accepts. */
final class AwkwardProgram {
  private static final List<String> NAMES =
      List.of(
          ("class int new record var yield goto hashCode toString getClass wait notify equals clone"
                  + " finalize name Name NAME due_on dueOn DueOn a a_ a__ value values builder build"
                  + " query rows from of by java dev sample String string Object List Override Long"
                  + " Values Builder Output Events events Patch ValueReader Nullable Con toValues"
                  + " toCommand clearName URL url Enum Record System ACTION listRow text "
                  + "x".repeat(64)
                  + " X"
                  + "x".repeat(63))
              .split(" "));

  private static final List<String> TEXTS =
      List.of(
          "*/ end",
          "C:\\users\\u00",
          "\\u002a\\u002f",
          "\\é",
          "@deprecated",
          "{@link X",
          "<b>&",
          "$L $",
          "\"quoted\"",
          "1st",
          "+",
          "-",
          "_",
          "paid",
          "Paid",
          "PAID",
          "in progress",
          "in-progress",
          "支付",
          "été",
          "😀",
          "𐐨",
          "ß",
          "SS",
          "class",
          "text",
          "a\u200Bb",
          "a\u20DD");

  record Call(String action, Values payload) {}

  private final Random random;
  private final List<Call> calls = new ArrayList<>();
  private final Map<String, Object> modules = new LinkedHashMap<>();

  AwkwardProgram(long seed, int fields) {
    random = new Random(seed);
    List<String> entities = some(NAMES, fields > 100 ? 1 : 3);
    if (fields < 100) {
      entities.addAll(List.of("line-item", "line_item"));
    }
    for (String module : fields > 100 ? List.of("int") : List.of("a-b", "a_b")) {
      Map<String, Object> declared = new LinkedHashMap<>();
      for (String name : module.equals("a_b") ? entities.subList(0, 1) : entities) {
        declared.put(name, entity(module + "." + name, fields));
      }
      modules.put(module, Map.of("entities", declared));
    }
  }

  String text() {
    return Json.text(Map.of("blueprint", "awkward", "roles", List.of("clerk"), "modules", modules));
  }

  List<Call> calls() {
    return calls;
  }

  private Map<String, Object> entity(String name, int size) {
    List<String> names = some(NAMES, size);
    IntStream.range(names.size(), size).forEach(index -> names.add("f" + index));
    Map<String, Object> fields = members(names, false, name + ".identity.create");
    fields.put("parent", Map.of("type", "ref", "to", name));
    Map<String, Object> actions = new LinkedHashMap<>();
    for (String action : some(NAMES, 2)) {
      Map<String, Object> computed = new LinkedHashMap<>();
      some(TEXTS, 6)
          .forEach(key -> computed.put(key, some(List.of("1", "now", "[1.5]"), 1).get(0)));
      actions.put(
          action,
          Map.of(
              "roles", List.of("clerk"),
              "label", some(TEXTS, 1).get(0),
              "input", members(some(NAMES, 6), true, name + ".work." + action),
              "emit", Map.of(some(NAMES, 1).get(0), computed, "an-event", computed),
              "output", computed));
    }
    List<String> shown = new ArrayList<>(names);
    names.forEach(field -> shown.add("parent." + field));
    return Map.of(
        "label", String.join(" ", some(TEXTS, 8)),
        "facets",
            Map.of(
                "identity",
                Map.of(
                    "fields",
                    fields,
                    "actions",
                    Map.of("create", Map.of("roles", List.of("clerk")))),
                "work",
                Map.of("actions", actions)),
        "projections", Map.of("list", Map.of("fields", shown), "List", Map.of("fields", names)));
  }

  private Map<String, Object> members(List<String> names, boolean rows, String action) {
    Map<String, Object> payload = new LinkedHashMap<>();
    Map<String, Object> members = declare(names, rows, payload);
    calls.add(new Call(action, Values.of(payload)));
    return members;
  }

  private Map<String, Object> declare(
      List<String> names, boolean rows, Map<String, Object> payload) {
    Map<String, Object> members = new LinkedHashMap<>();
    for (String name : names) {
      Map<String, Object> type = new LinkedHashMap<>();
      Object value = value(type, rows);
      if (type.containsKey("fields") || random.nextInt(4) == 0) {
        type = new LinkedHashMap<>(Map.of("type", "list", "of", type));
        value = List.of(value);
      }
      type.put("label", some(TEXTS, 1).get(0));
      type.put("required", random.nextBoolean());
      members.put(name, type);
      payload.put(name, value);
    }
    return members;
  }

  /** Declares a type, and returns a value of it. */
  private Object value(Map<String, Object> type, boolean rows) {
    List<String> kinds =
        List.of("string", "integer", "decimal", "boolean", "date", "timestamp", "enum");
    int kind = random.nextInt(kinds.size() + (rows ? 2 : 0));
    if (kind >= kinds.size()) {
      Map<String, Object> row = new LinkedHashMap<>();
      type.put("fields", declare(some(NAMES, 3), random.nextBoolean(), row));
      return row;
    }
    type.put("type", kinds.get(kind));
    List<String> texts = some(TEXTS, 15);
    if (kind == 2) {
      type.put("scale", 10);
    } else if (kind == 6) {
      type.put("choices", texts);
    }
    return List.<Object>of(
            texts.get(0),
            (1L << 53) - 1,
            "0.0000000010",
            true,
            "2030-01-31",
            "2030-01-31T12:00:00.000001Z",
            texts.get(0))
        .get(kind);
  }

  private List<String> some(List<String> pool, int count) {
    List<String> shuffled = new ArrayList<>(pool);
    Collections.shuffle(shuffled, random);
    return new ArrayList<>(shuffled.subList(0, Math.min(count, pool.size())));
  }
}
