package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PersonalLinkTest {
  private static final String PROGRAM =
      """
      blueprint: marks
      modules:
        m:
          entities:
            person:
              facets:
                identity:
                  fields:
                    name: {type: string, personal: true}
                    seen: {type: timestamp, personal: true}
                    shout: {type: string, derive: self.name + '!'}
                    plain: {type: string}
                    bills: {type: collection, of: bill, by: payer}
                    FIELD
                  actions:
                    note: {input: {text: {type: string}}, set: {plain: input.text}}
                    relay: {input: {text: {type: string}}, then: [{action: note, payload: {text: input.text}}]}
                    rows:
                      input: {rows: {type: list, of: {fields: {a: {type: string}, b: {type: string}}}}}
                      then: [{each: input.rows, action: note, id: self, payload: {text: item.a}}]
                    ACTION
            bill:
              facets:
                identity:
                  fields:
                    payer: {type: ref, to: person, required: true}
                    street: {type: string, personal: payer}
                    tip: {type: integer, personal: payer}
                    wage: {type: integer, personal: true}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x: {type: string, initial: self.name}                     | self.name is personal, and this puts it in 'x'
          x: {type: string, initial: input.name}                    | input.name is personal
          x: {type: string, initial: reveal(self.name)}             |
          x: {type: string, initial: self.name, personal: true}     |
          x: {type: string, derive: reveal(self.name)}              | keeps nothing in a computed field
          x: {type: string, derive: self.plain, personal: true}     | Mark those that it reads
          x: {type: integer, sum: bills.tip}                        |
          x: {type: integer, sum: bills.wage}                       | other subjects' personal values
          x: {type: integer, count: bills, where: item.wage > 1}    | other subjects' personal values
          x: {type: ref, to: bill, personal: true}                  | ids are never erased
          x: {type: collection, of: bill, by: payer, personal: true}| Mark its members
          x: {type: string, personal: plain}                        | 'plain' is not a ref
          x: {type: string, personal: nobody}                       | nobody
          x: {type: string, personal: 1}                            | true, false or a name
          x: {type: integer, personal: true, initial: next(self.name)} | a sequence's name
          """)
  void aField(String field, String error) {
    assertError(PROGRAM.replace("FIELD", field).replace("ACTION", ""), error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x: {set: {plain: self.shout}}                                      | self.shout is personal
          x: {set: {plain: reveal(self.name) + before.name}}                 | before.name is personal
          x: {set: {plain: "self.bills[0].street"}}                          | self.bills.street is personal
          x: {set: {plain: "self.bills.map(b, reveal(b.street))[0]"}}        |
          x: {input: {t: {type: string, personal: true}}, set: {plain: input.t}} | input.t is personal
          x: {input: {t: {type: string}}, set: {name: input.t, plain: input.t}}  | input.t is personal
          x: {then: [{action: relay, payload: {text: self.name}}]}           | 'plain' of m.person
          x: {then: [{action: relay, payload: {text: reveal(self.name)}}]}   |
          x: {then: [{action: update, payload: {plain: self.name}}]}         | 'plain' of m.person
          x: {then: [{action: update, payload: {name: self.shout}}]}         |
          x: {then: [{action: create, id: self.name}]}                       | an id
          x: {then: [{each: self.bills, action: note, id: self, payload: {text: item.street}}]} | item.street is personal
          x: {input: {r: {type: list, of: {fields: {a: {type: string, personal: true}}}}}, then: [{action: rows, payload: {rows: input.r}}]} | input.r.a is personal
          x: {input: {r: {type: list, of: {fields: {b: {type: string, personal: true}}}}}, then: [{action: rows, payload: {rows: input.r}}]} |
          x: {effects: {e: {adapter: webhook@1, target: t, at: self.seen}}}  | an effect's time
          x: {emit: {E: {name: self.name}}, output: {name: self.name}}       |
          erase: {set: {name: "'gone'"}}                                     | 'erase' cannot write 'name'
          """)
  void anAction(String action, String error) {
    assertError(PROGRAM.replace("FIELD", "").replace("ACTION", action), error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          self.name         | open: result.file         | result.file is personal, and this puts it in 'open'
          self.name         | closed: result.file       |
          self.name         | open: reveal(result.file) |
          reveal(self.name) | open: result.file         |
          self.plain        | open: result.file         |
          input.rows        | open: result.file         | result.file is personal
          self.plain        | open: result.pdf          | The PDF would be lost
          """)
  void aPdfIsAsPersonalAsItsPayload(String shown, String stored, String error) {
    String action =
        "x: {input: {rows: {type: list, of: {fields: {a: {type: string, personal: true}}}}}, effects: {e: {adapter: pdf@1, template: page, payload: {v: %s}, onSuccess: {action: update, id: self.id, payload: {%s}}}}}\n              update: {roles: ['docket:system']}";
    assertError(
        PROGRAM
            .replace("    entities:", "    templates: {page: '{{#v}}.{{/v}}'}\n    entities:")
            .replace(
                "FIELD", "open: {type: file}\n              closed: {type: file, personal: true}")
            .replace("ACTION", action.formatted(shown, stored)),
        error);
  }

  private static void assertError(String program, String error) {
    LinkResult result =
        new Linker(Installed.BUILT_IN).link(ProgramSource.ofText("p.yaml", program));

    if (error == null) {
      assertThat(result.orElseThrow().hasSubjects()).isTrue();
    } else {
      assertThat(LibraryProgram.faults(program))
          .singleElement()
          .extracting(LinkFault::message)
          .asString()
          .contains(error);
    }
  }
}
