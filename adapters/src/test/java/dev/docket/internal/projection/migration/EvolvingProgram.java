package dev.docket.internal.projection.migration;

import java.util.List;
import java.util.Random;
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
 */
record EvolvingProgram(
    int rate,
    List<String> frozen,
    String note,
    boolean textCode,
    List<Integer> additions,
    boolean label,
    boolean tags) {
  static final EvolvingProgram FIRST =
      new EvolvingProgram(10, List.of(), "note", false, List.of(), false, true);

  private static final String TEXT =
      """
      blueprint: billing
      roles: [clerk]
      modules:
        b:
          entities:
            client:
              facets:
                identity:
                  fields:
                    name: {type: string, required: true}
                    invoices: {type: collection, of: invoice, by: client}
                    taxed: {type: integer, sum: invoices.tax, restate: true}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], history: true, fields: [taxed]}
            invoice:
              facets:
                identity:
                  fields:
                    client: {type: ref, to: client, required: true}
                    state: {type: enum, choices: [draft, issued, paid], default: draft}
                    net: {type: integer%s}
                    code: {type: %s}
                    tax: {type: integer, derive: self.net * %d, restate: true%s}
                    %s
                    %s
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    delete: {roles: [clerk]}
                    draft: {roles: [clerk], to: draft}
                    issued: {roles: [clerk], to: issued}
                    paid: {roles: [clerk], to: paid}
                  lifecycle: state
              projections:
                list: {roles: [clerk], history: true, fields: %s}
            tag: %s
      """;
  private static final String TAG =
      "{facets: {identity: {actions: {create: {roles: [clerk]}}}}, projections: {list: {roles: [clerk], history: true, fields: [version]}}}";

  /** The program after one change. Only a rollback brings back what is retired. */
  EvolvingProgram changed(Random random, int step) {
    int change = random.nextInt(9);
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
        tags && change != 8);
  }

  List<String> invoiceFields() {
    return Stream.of("net", "code", "tax", note, label ? "label" : "")
        .filter(name -> !name.isEmpty())
        .toList();
  }

  String text() {
    return TEXT.formatted(
        additions.isEmpty() ? "" : ", migrate: old.net + " + additions.get(additions.size() - 1),
        textCode ? "string" : "integer",
        rate,
        frozen.isEmpty() ? "" : ", freezeOn: " + frozen,
        note.isEmpty()
            ? "note: {retired: true}\n              memo: {retired: true}"
            : note + ": {type: string, renamedFrom: " + otherName() + "}",
        label ? "label: {type: string, migrate: old.client.name + string(old.tax)}" : "",
        invoiceFields(),
        tags ? TAG : "{retired: true}");
  }

  private String otherName() {
    return note.equals("note") ? "memo" : "note";
  }
}
