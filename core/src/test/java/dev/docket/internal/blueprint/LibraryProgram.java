package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.util.List;

/** A small sound program that tests change in one place. */
final class LibraryProgram {
  static final String TEXT =
      """
      blueprint: library
      roles: [clerk, member]
      config:
        maxLoans: {type: integer, value: 5}
      facets:
        noted:
          params:
            writer: {type: string}
          fields:
            note: {type: string}
          actions:
            write: {roles: ["*"], allow: params.writer in actor.roles, set: {note: "'seen'"}}
      modules:
        desk:
          errors:
            TOO_MANY:
              message: Too many loans.
              remedies: [{type: action, action: desk.loan.term.end, label: Return one}]
          policies:
            small: {check: input.days < 30}
          entities:
            reader:
              title: name
              facets:
                identity:
                  fields:
                    name: {type: string, required: true}
                    card: {type: string, immutable: true, unique: true}
                    loans: {type: collection, of: desk.loan, by: reader}
                    open: {type: integer, count: loans, where: item.state == 'out'}
                    fees: {type: decimal, scale: 2, sum: loans.fee}
                  invariants:
                    few: {check: self.open <= config.maxLoans, error: TOO_MANY}
                  actions:
                    create: {roles: [clerk]}
                notes: {use: noted, with: {writer: clerk}}
                standing:
                  fields:
                    points: {type: integer, default: 0, min: 0}
                  actions:
                    reward:
                      input:
                        amount: {type: integer, required: true}
                      set: {points: self.points + input.amount}
            loan:
              guards:
                paid: {check: self.fee < 100, except: [end]}
              facets:
                identity:
                  fields:
                    reader: {type: ref, to: desk.reader, required: true}
                    lentOn: {type: date, initial: today}
                term:
                  fields:
                    state: {type: enum, choices: [out, back, lost], default: out}
                    fee: {type: decimal, scale: 2, default: 0}
                    costly: {type: boolean, derive: self.fee > 10}
                  lifecycle: state
                  actions:
                    extend:
                      roles: [clerk]
                      input:
                        days: {type: integer, required: true}
                      policies: [small]
                      rules:
                        positive: {check: input.days > 0}
                        cheap: {check: "!self.costly"}
                      set: {fee: self.fee + 0.5}
                      effects:
                        giveUp:
                          adapter: action@1
                          delay: P90D
                          while: self.state == 'out'
                          send: {action: desk.loan.term.lose, id: self.id}
                    end:
                      roles: [member]
                      from: [out]
                      to: back
                      evidence:
                        photo: {when: self.costly, mediaTypes: [image/png]}
                      then:
                        - {action: desk.reader.standing.reward, id: self.reader, payload: {amount: 1}}
                      emit:
                        Returned: {on: today}
                    lose: {roles: ["docket:system"], to: lost}
              projections:
                mine:
                  roles: [member]
                  where: self.reader.card == actor.id
                  fields: [state, fee, reader.name]
                  search: [reader.name]
                  sort: [-fee]
      """;

  private LibraryProgram() {}

  /** The text with each pair's first replaced by its second. A backslash and n breaks a line. */
  static String edited(String... pairs) {
    String text = TEXT;
    for (int i = 0; i < pairs.length; i += 2) {
      int at = text.indexOf(pairs[i]);
      assertThat(at)
          .as("the place of %s", pairs[i])
          .isNotNegative()
          .isEqualTo(text.lastIndexOf(pairs[i]));
      String indent = text.substring(text.lastIndexOf('\n', at) + 1).replaceFirst("(?s)\\S.*", "");
      text = text.replace(pairs[i], pairs[i + 1].replace("\\n", "\n" + indent));
    }
    return text;
  }

  static LinkResult link(String text) {
    return new Linker(Installed.BUILT_IN).link(ProgramSource.ofText("library.yaml", text));
  }

  static EffectiveBlueprint linked(String... pairs) {
    return link(edited(pairs)).orElseThrow();
  }

  static List<LinkFault> faults(String text) {
    return link(text) instanceof LinkResult.Refused refused ? refused.faults() : List.of();
  }
}
