# Every stage of a decision, each passed and failed.
blueprint: stages
roles: [clerk, member]
timeZone: Asia/Tokyo
facets:
  flaggable:
    params:
      clearedBy: {type: string}
      most: {type: integer, default: 2}
    fields:
      flags: {type: integer, default: 0}
    invariants:
      few: {check: self.flags <= params.most, error: TOO_MANY}
    actions:
      flag: {roles: ["*"], set: {flags: self.flags + 1}}
      clear: {roles: ["*"], allow: params.clearedBy in actor.roles, set: {flags: 0}}
modules:
  desk:
    errors:
      TOO_MANY: {kind: conflict, status: 409, remedies: [{type: action, action: loan.end}, {type: retry}]}
    policies:
      short: {check: "!has(input.days) || input.days < 30"}
      screened: {use: screening@1, with: {level: 2}, error: ACCESS_DENIED}
    entities:
      reader:
        title: name
        facets:
          identity:
            fields:
              name: {type: string, required: true}
              login: {type: string, unique: true}
              loans: {type: collection, of: loan, by: reader}
              open: {type: integer, count: loans, where: item.state == 'out'}
            invariants:
              few: {check: self.open <= 2, error: TOO_MANY}
              cheap: {check: "self.loans.all(loan, loan.fee < 50)"}
            actions:
              create: {roles: [clerk], policies: [screened]}
              delete: {roles: [clerk]}
              borrow:
                roles: [clerk]
                input: {fees: {type: list, of: {type: decimal, scale: 3}, required: true}}
                then:
                  - {each: input.fees, as: fee, when: fee >= 0, action: loan.create, payload: {reader: self, fee: fee}}
                  - {action: flag}
                output: {open: self.open, was: before.open}
              spend:
                roles: [clerk]
                input: {n: {type: integer, required: true}}
                rules:
                  search: {check: "''.padStart(35000, 'a').contains(''.padStart(35000, 'a'))"}
                  read: {check: "self.loans.all(loan, loan.reader.name != '')"}
                  pad: {check: "''.padStart(input.n, 'a').size() >= 0"}
          alerts: {use: flaggable, with: {clearedBy: clerk}}
        projections:
          list: {roles: [clerk], fields: [name, open], search: name, sort: -open}
      loan:
        guards:
          unlocked: {check: "!self.locked", except: [unlock, create]}
        facets:
          identity:
            fields:
              reader: {type: ref, to: reader, required: true, allow: "'clerk' in actor.roles || ref.login == actor.id"}
              fee: {type: decimal, scale: 2, default: 0, min: 0}
              lentOn: {type: date, initial: today}
            actions:
              create: {roles: [clerk, member]}
              delete: {roles: [clerk]}
              move: {roles: [member], input: {to: {type: ref, to: reader, required: true}}, set: {reader: input.to}}
              charge:
                roles: [clerk]
                input: {by: {type: integer, required: true}}
                set: {fee: self.fee + 12 / input.by}
                then: [{when: 6 / (input.by - 1) > 9, action: lock}]
                emit: {Charged: {when: self.fee > 0, share: 6 / (input.by - 2), loan: self}}
                effects: {tell: {adapter: realtime@1, payload: {share: 6 / (input.by - 3)}}}
                output: {share: 6 / (input.by - 4)}
          term:
            fields:
              state: {type: enum, choices: [out, back, lost], default: out}
              locked: {type: boolean, default: false}
              note: {type: string}
            lifecycle: state
            actions:
              lock: {roles: [clerk], set: {locked: true}}
              unlock: {roles: [clerk], set: {locked: false}}
              extend:
                roles: [member]
                allow: self.reader.login == actor.id
                input: {days: {type: integer, required: true}}
                policies: [short]
                from: out
                rules:
                  positive: {check: input.days > 0}
                  even: {check: input.days % 2 == 0, error: TOO_MANY}
                effects:
                  giveUp: {adapter: action@1, delay: P2W, while: self.state == 'out', send: {action: lose, payload: {note: string(input.days)}}}
                  notify:
                    adapter: webhook@1
                    target: partner
                    at: now + duration('1h')
                    attempts: 3
                    payload: {until: today.addDays(input.days)}
                    onSuccess: {action: lose, payload: {note: result.ref + self.reader.name}}
                    onFailure: {action: lose, payload: {note: failure.code}}
                  never: {adapter: realtime@1, when: false}
              announce: {roles: [clerk], effects: {send: {adapter: webhook@1, target: unset}}}
              end:
                roles: [clerk]
                from: [out]
                to: back
                evidence:
                  photo: {when: self.fee > 1, mediaTypes: [image/*], maxBytes: 100}
                emit: {loan.Ended: {on: today}}
              lose: {roles: ["docket:system"], to: lost, input: {note: {type: string}}, set: {note: input.note}}
        projections:
          mine:
            roles: [member]
            where: "self.reader.login == actor.id && (self.state in ['out', 'lost'] || !has(self.note))"
            fields: [state, fee, reader.name]
            history: true
