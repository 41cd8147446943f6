blueprint: guests
roles: [clerk]
modules:
  m:
    entities:
      guest:
        facets:
          identity:
            fields:
              name: {type: string, required: true, personal: true}
              mail: {type: string, unique: caseInsensitive, personal: true}
              shout: {type: string, derive: self.name + '!'}
              town: {type: string, default: Ayr}
              bills: {type: collection, of: bill, by: guest}
              total: {type: integer, sum: bills.amount}
            actions:
              create:
                roles: [clerk]
                emit: {Came: {name: self.shout, town: self.town}}
                output: {name: input.name, town: input.town}
              update: {roles: [clerk, "docket:system"]}
              erase: {roles: [clerk, "docket:system"]}
              rename:
                roles: [clerk]
                input: {to: {type: string}, why: {type: string}}
                evidence: {passport: {when: "false"}, fee: {when: "false", personal: false}}
                set: {name: "'Dr ' + input.to"}
              greet:
                roles: [clerk]
                input: {note: {type: string, personal: true}}
                effects:
                  card:
                    adapter: courier@1
                    payload: {to: self.name, note: input.note, town: self.town}
                    onSuccess: {action: m.desk.identity.log, id: "'d'", payload: {text: self.name + string(result.echo)}}
              leave:
                roles: [clerk]
                effects:
                  forget: {adapter: action@1, delay: P30D, send: {action: erase}}
        projections:
          list: {roles: [clerk], fields: [name, mail, shout, town, total], history: true}
      bill:
        facets:
          identity:
            fields:
              guest: {type: ref, to: guest}
              street: {type: string, personal: guest}
              amount: {type: integer, default: 5}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [guest, street, amount], history: true}
      desk:
        facets:
          identity:
            actions:
              create: {roles: [clerk]}
              log: {roles: ["docket:system"], input: {text: {type: string}}, emit: {Logged: {text: input.text}}}
              admit:
                roles: [clerk]
                input:
                  party: {type: list, of: {fields: {who: {type: string}, from: {type: string}}}}
                then:
                  - {each: input.party, action: guest.create, payload: {name: item.who, town: item.from}}
              relabel:
                roles: [clerk]
                input: {ids: {type: list, of: {type: string}}, names: {type: list, of: {type: string}}}
                rules: {paired: {check: size(input.ids) == size(input.names)}}
                then:
                  - {each: "[0]", action: guest.update, id: "input.ids[item]", payload: {name: "input.names[item]"}}
              ask:
                roles: [clerk]
                input: {about: {type: ref, to: bill}}
                output: {name: input.about.guest.name, initial: "reveal(size(input.about.guest.name))"}
