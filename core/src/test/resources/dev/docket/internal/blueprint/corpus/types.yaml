# Every field type and constraint, computed fields, and unique keys.
blueprint: types
roles: [clerk]
config:
  rate: {type: decimal, scale: 3, value: 0.075}
  opens: {type: timestamp, value: "2026-01-01T00:00:00.123456789Z"}
  sizes: {type: list, of: integer, value: [1, 2]}
modules:
  t:
    entities:
      sample:
        facets:
          identity:
            fields:
              text: {type: string, minLength: 2, maxLength: 4}
              code: {type: string, pattern: "[A-Z]{2}[0-9]+"}
              whole: {type: integer, min: -5, max: 5}
              huge: {type: integer}
              amount: {type: decimal, scale: 2, min: 0, max: 99.5}
              flag: {type: boolean, default: false}
              day: {type: date}
              at: {type: timestamp}
              size: {type: enum, choices: [small, large, "cafe\u0301"], default: small}
              other: {type: ref, to: sample}
              serial: {type: string, initial: "'S' + string(next('serial')).padStart(3, '0')"}
              copy: {type: string, initial: self.serial + '!'}
              fixed: {type: string, immutable: true}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
              assign:
                roles: [clerk]
                input: {n: {type: decimal, scale: 4, required: true}}
                set: {whole: input.n, amount: input.n, at: "config.opens + duration('1500ns')"}
                output: {rate: config.rate, sizes: config.sizes, opens: config.opens}
              batch:
                roles: [clerk]
                input:
                  days: {type: list, of: date, maxItems: 2}
                  grid: {type: list, of: {type: list, of: integer}}
                  rows:
                    type: list
                    of:
                      fields:
                        to: {type: ref, to: sample, required: true}
                        n: {type: integer, default: 1}
                output:
                  days: "has(input.days) ? input.days : []"
                  grid: "has(input.grid) ? input.grid.map(row, row.sum()) : []"
                  rows: "has(input.rows) ? input.rows.map(row, row.to.serial + string(row.n)) : []"
      account:
        facets:
          identity:
            fields:
              name: {type: string, required: true}
              login: {type: string, unique: caseInsensitive}
              card: {type: string, unique: true}
              room: {type: integer}
              day: {type: date}
              entries: {type: collection, of: entry, by: account}
              count: {type: integer, count: entries}
              large: {type: integer, count: entries, where: item.amount > 1}
              exact: {type: decimal, scale: 3, sum: entries.amount}
              total: {type: decimal, scale: 1, sum: entries.amount, max: 50}
              tax: {type: decimal, scale: 2, derive: self.exact * config.rate}
            unique: [[room, day]]
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
              show: {roles: [clerk], output: {entries: self.entries, amounts: "self.entries.map(e, e.amount)"}}
          seal:
            fields: {seal: {type: string, immutable: true}}
            actions:
              seal: {roles: [clerk], set: {seal: actor.id}}
      entry:
        facets:
          identity:
            fields:
              account: {type: ref, to: account, required: true}
              amount: {type: decimal, scale: 3}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
      box:
        facets:
          identity:
            fields:
              side: {type: integer}
              area: {type: integer, derive: self.side * self.side}
              share: {type: decimal, scale: 2, derive: "has(self.side) ? 1.0 / self.side : null"}
            actions:
              create: {roles: [clerk]}
      gone: {retired: true}
