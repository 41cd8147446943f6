blueprint: club
roles: [clerk]
modules:
  desk:
    entities:
      member:
        import: {roles: [clerk]}
        facets:
          identity:
            fields:
              name: {type: string, required: true, personal: true}
              email: {type: string, personal: true}
              born: {type: date, immutable: true, personal: true}
              photo: {type: file}
              tier: {type: enum, choices: [basic, gold plus], default: basic}
              colours: {type: list, of: {type: enum, choices: [red, blue]}}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              erase: {roles: [clerk]}
          fees:
            fields:
              paid: {type: decimal, scale: 8, default: 0}
            actions:
              pay:
                roles: [clerk]
                input:
                  lines: {type: list, required: true, of: {fields: {amount: {type: decimal, scale: 8, required: true}}}}
                set: {paid: "self.paid + input.lines.map(l, l.amount).sum()"}
                emit:
                  fee-paid: {by: self, total: self.paid}
                output: {total: self.paid, lines: "input.lines.map(l, l.amount)"}
        projections:
          list: {roles: [clerk], fields: [name, email, born, tier, colours, photo]}
          byTier:
            roles: [clerk]
            group:
              by: [tier]
              aggregates: [{fn: count, as: members}, {fn: sum, field: paid, as: paid}]
