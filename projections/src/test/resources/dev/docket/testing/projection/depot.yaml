blueprint: depot
roles: [clerk, guest]
timeZone: Pacific/Apia

config:
  factor: {type: integer, value: 2}
  ceiling: {type: decimal, scale: 3, value: 1.005}

modules:
  org:
    entities:
      region:
        facets:
          identity:
            fields:
              name: {type: string}
              keepers: {type: collection, of: org.keeper, by: region}
              held: {type: integer, sum: keepers.itemCount}
            actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, delete: {roles: [clerk]}}
        projections:
          all: {roles: [clerk], fields: [name, held], search: [name], sort: [-held, name]}
          names: {roles: ["*"], fields: [name]}
      keeper:
        facets:
          identity:
            fields:
              name: {type: string, label: Full name, hint: person, format: title}
              login: {type: string, unique: true}
              region: {type: ref, to: org.region}
              items: {type: collection, of: stock.item, by: keeper}
              itemCount: {type: integer, count: items}
              worth: {type: decimal, scale: 2, sum: items.price, where: "has(item.active) && item.active"}
            actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, delete: {roles: [clerk]}}
        projections:
          all: {roles: [clerk], fields: [name, login, region, region.held, itemCount, worth], search: [name], sort: [-name]}
          own: {roles: [clerk], fields: [name, region], where: self.login != actor.id}

  stock:
    entities:
      item:
        indexes: [[active, mass], [kind], [keeper, -seen]]
        facets:
          identity:
            fields:
              title: {type: string}
              code: {type: string, unique: caseInsensitive}
              kind: {type: enum, choices: [Bolt, axle, Cog]}
              amount: {type: integer}
              price: {type: decimal, scale: 2}
              mass: {type: decimal, scale: 18}
              active: {type: boolean}
              due: {type: date}
              seen: {type: timestamp}
              keeper: {type: ref, to: org.keeper}
              serial: {type: integer, initial: "next('item')"}
              scaled: {type: integer, derive: self.serial * config.factor}
            actions:
              create:
                roles: [clerk]
                rules:
                  sane: {check: self.serial > 0}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
        projections:
          all:
            roles: [clerk]
            fields: [title, code, kind, amount, price, mass, active, due, seen, keeper, scaled, keeper.name, keeper.worth, keeper.region.name]
            search: [title, code, keeper.name]
            sort: [title]
          ranked:
            roles: [clerk]
            fields: [title, kind, price, active]
            search: [title]
            sort: [kind, -title, -price]
          mine:
            roles: [clerk]
            where: self.keeper.login == actor.id
            fields: [title, price, kind, keeper]
            search: [title]
          others:
            roles: [clerk]
            where: "!(self.keeper.login in [actor.id, 'ß']) || self.price < config.ceiling"
            fields: [title, price, keeper]
            search: [title]
            sort: [price]
          overdue:
            roles: [clerk]
            where: self.due < today && !has(self.keeper.region) || self.seen > now
            fields: [title, due, seen]
            search: [title]
            sort: [-due]
          tagged:
            roles: [clerk]
            where: >-
              self.title.startsWith(actor.attrs.tag) || self.code.endsWith(actor.id)
              || (self.active ? self.title > self.code : self.keeper.name.contains(self.title))
            fields: [title, code]
            search: [title]
          totals:
            roles: [clerk, guest]
            history: true
            where: self.keeper.login != actor.id
            group:
              by: [kind, {field: seen, bucket: quarter, as: quarter}]
              aggregates:
                - {fn: sum, field: price, as: worth}
                - {fn: countDistinct, field: keeper.region.name, as: regions}
                - {fn: count, as: live, filter: {field: active, op: eq, value: true}}
              having: {field: worth, op: ne, value: 1}
            sort: [-worth]
          regional:
            roles: [clerk]
            where: actor.id == self.keeper.region.id && self.title != null
            fields: [title, keeper.name, keeper.region.name]
            search: [keeper.name]
            sort: [title]
