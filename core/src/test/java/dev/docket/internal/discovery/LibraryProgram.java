package dev.docket.internal.discovery;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.port.Capabilities;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import java.util.Map;

/** A lending library, whose program has something of every kind that discovery describes. */
final class LibraryProgram {
  static final EffectiveBlueprint PROGRAM =
      DecisionHarness.link(
          """
          blueprint: library
          roles: [clerk, reader]
          config:
            maxRenewals: {type: integer, value: 4711}
          modules:
            people:
              entities:
                member:
                  title: name
                  facets:
                    identity:
                      fields:
                        name: {type: string, label: Full name, required: true, maxLength: 40}
                        card: {type: string, pattern: "[0-9]+", unique: true, immutable: true}
                        born: {type: date}
                        tier: {type: enum, choices: [basic, gold], default: basic}
                        loans: {type: collection, of: lending.loan, by: member}
                        loanCount: {type: integer, count: loans}
                      actions:
                        create: {roles: [clerk]}
                        update: {roles: [clerk]}
                        delete: {roles: [clerk]}
                  projections:
                    list: {roles: [clerk], fields: [name, card, loanCount], search: [name], sort: [-name]}
            lending:
              errors:
                RENEWED_OUT: {message: No renewals are left., remedies: [{type: contact, label: Ask}]}
              entities:
                loan:
                  title: book
                  facets:
                    identity:
                      fields:
                        member: {type: ref, to: people.member, required: true}
                        book: {type: string}
                        note: {type: string}
                      actions:
                        create: {roles: [clerk]}
                    term:
                      fields:
                        status: {type: enum, choices: [out, back], default: out}
                        renewals: {type: integer, default: 0}
                      lifecycle: status
                      actions:
                        renew:
                          roles: [reader]
                          allow: self.member.id == actor.id
                          from: [out]
                          input:
                            days: {type: integer, required: true, min: 1}
                          rules:
                            short: {check: input.days < 30}
                            left: {check: self.renewals < config.maxRenewals, error: RENEWED_OUT}
                          set: {renewals: config.maxRenewals}
                        giveBack:
                          roles: [clerk]
                          from: [out]
                          to: back
                          input:
                            fines:
                              type: list
                              maxItems: 2
                              of:
                                fields:
                                  amount: {type: decimal, scale: 2, required: true, min: 0.01}
                          evidence:
                            photo: {when: has(input.fines), mediaTypes: [image/png], maxBytes: 900}
                        expire: {roles: ["docket:system"], from: [out], to: back}
                  projections:
                    all: {roles: [clerk], fields: [member, member.name, book, note, status]}
                    mine: {roles: [reader], where: self.member.id == actor.id, fields: [book]}
          """);
  static final Discovery DISCOVERY =
      new Discovery(
          PROGRAM,
          3,
          List.of(new Capabilities("effect", "webhook@1", Map.of("needsTarget", true))));

  private LibraryProgram() {}
}
