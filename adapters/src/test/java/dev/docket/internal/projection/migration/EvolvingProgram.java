package dev.docket.internal.projection.migration;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One version of the program that {@link ProgramChangesTest} keeps changing.
 *
 * @param rate the percentage in the formula of {@code tax}
 * @param frozen the states in which {@code tax} is frozen
 * @param note the name of the note, which is empty while that is retired
 * @param textCode whether {@code code} has been widened to text
 * @param additions what each migration of {@code net} added, in order
 * @param label whether {@code label} has been migrated in
 * @param tags whether the entity {@code tag} is there, or retired
 * @param renamed those of the {@link #SECOND_NAMES} that are in force
 */
record EvolvingProgram(
    int rate,
    List<String> frozen,
    String note,
    boolean textCode,
    List<Integer> additions,
    boolean label,
    boolean tags,
    Set<String> renamed) {
  static final EvolvingProgram FIRST =
      new EvolvingProgram(10, List.of(), "note", false, List.of(), false, true, Set.of());

  /** The other name of the module, an entity, a facet, an action and a choice. */
  private static final SortedMap<String, String> SECOND_NAMES =
      new TreeMap<>(
          Map.of(
              "b", "books", "invoice", "bill", "flow", "stages", "issued", "send", "paid",
              "settled"));

  private static final String TEXT =
      """
      blueprint: billing
      roles: [clerk]
      modules:
        <b>:
          renamedFrom: <!b>
          entities:
            client:
              facets:
                identity:
                  fields:
                    name: {type: string, required: true}
                    invoices: {type: collection, of: <invoice>, by: client}
                    taxed: {type: integer, sum: invoices.tax, restate: true}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], history: true, fields: [taxed]}
            <invoice>:
              renamedFrom: <!invoice>
              facets:
                identity:
                  fields:
                    client: {type: ref, to: client, required: true}
                    net: {type: integer%s}
                    code: {type: %s, personal: true}
                    tax: {type: integer, derive: self.net * %d, restate: true%s}
                    %s
                    %s
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    delete: {roles: [clerk]}
                    erase: {roles: [clerk]}
                <flow>:
                  renamedFrom: <!flow>
                  lifecycle: state
                  fields:
                    state: {type: enum, choices: [draft, issued, <paid>], default: draft, renamedChoices: {<!paid>: <paid>}}
                  actions:
                    draft: {roles: [clerk], to: draft}
                    <issued>: {roles: [clerk], to: issued, renamedFrom: <!issued>}
                    paid: {roles: [clerk], to: <paid>}
              projections:
                list: {roles: [clerk], history: true, fields: %s}
            tag: %s
      """;
  private static final String TAG =
      "{facets: {identity: {actions: {create: {roles: [clerk]}}}}, projections: {list: {roles: [clerk], history: true, fields: [version]}}}";

  /** The program after one change. Only a rollback brings back what is retired. */
  EvolvingProgram changed(Random random, int step) {
    int change = random.nextInt(12);
    List<List<String>> states = List.of(List.of(), List.of("issued"), List.of("issued", "paid"));
    return new EvolvingProgram(
        change == 0 ? rate + 1 : rate,
        change <= 1 ? states.get(random.nextInt(states.size())) : frozen,
        note.isEmpty() || change == 2 ? "" : change == 3 ? otherName() : note,
        textCode || change == 4,
        change == 5 || change == 6
            ? Stream.concat(additions.stream(), Stream.of(step)).toList()
            : additions,
        label || change == 7,
        tags && change != 8,
        change < 9 && random.nextInt(4) > 0
            ? renamed
            : SECOND_NAMES.keySet().stream()
                .filter(name -> renamed.contains(name) == (random.nextInt(3) > 0))
                .collect(toSet()));
  }

  /** What this program calls something that the first one has under a name. */
  String name(String first) {
    return renamed.contains(first) ? SECOND_NAMES.get(first) : first;
  }

  String entity(String first) {
    return name("b") + "." + name(first);
  }

  List<String> invoiceFields() {
    return Stream.of("state", "net", "code", "tax", note, label ? "label" : "")
        .filter(name -> !name.isEmpty())
        .toList();
  }

  String text() {
    String text =
        TEXT.formatted(
            additions.isEmpty()
                ? ""
                : ", migrate: old.net + " + additions.get(additions.size() - 1),
            textCode ? "string" : "integer",
            rate,
            frozen.isEmpty() ? "" : ", freezeOn: " + frozen.stream().map(this::choice).toList(),
            note.isEmpty()
                ? "note: {retired: true}\n              memo: {retired: true}"
                : note + ": {type: string, personal: true, renamedFrom: " + otherName() + "}",
            label ? "label: {type: string, migrate: old.client.name + string(old.tax)}" : "",
            invoiceFields(),
            tags ? TAG : "{retired: true}");
    for (Map.Entry<String, String> names : SECOND_NAMES.entrySet()) {
      String first = names.getKey();
      text =
          text.replace("<" + first + ">", name(first))
              .replace("<!" + first + ">", renamed.contains(first) ? first : names.getValue());
    }
    return text;
  }

  /** A state by its present name. Only the action {@code issued} is renamed, never that state. */
  String choice(String state) {
    return state.equals("paid") ? name(state) : state;
  }

  private String otherName() {
    return note.equals("note") ? "memo" : "note";
  }
}
