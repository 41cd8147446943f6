blueprint: shapes
roles: [clerk]

config:
  rate: {type: decimal, scale: 1, value: 1.5}
  tags: {type: list, of: {type: string}, value: [a, b]}

modules:
  m:
    entities:
      parent:
        facets:
          identity:
            fields:
              members: {type: collection, of: member, by: parent}
              size: {type: integer, count: members}
              total: {type: decimal, scale: 2, sum: members.price, where: item.active}
      member:
        facets:
          identity:
            fields:
              name: {type: string, unique: caseInsensitive}
              amount: {type: integer, default: 1}
              price: {type: decimal, scale: 2}
              active: {type: boolean}
              due: {type: date}
              seen: {type: timestamp}
              parent: {type: ref, to: parent}
              word: {type: string, minLength: 1, maxLength: 20, pattern: "[a-z]+", derive: self.name}
              twice: {type: integer, min: 0, max: 99, required: true, derive: self.amount * 2}
              gross: {type: decimal, scale: 1, min: 0.5, max: 9.5, derive: self.price * config.rate}
              tagged: {type: boolean, derive: self.name in config.tags}
              dueAgain: {type: date, derive: self.due}
              seenAgain: {type: timestamp, derive: self.seen}
              level: {type: enum, choices: [low, high], derive: "self.active ? 'high' : 'low'"}
        projections:
          all: {roles: [clerk], fields: [name, due], sort: [name, -due]}
