blueprint: lists
roles: [clerk]
modules:
  s:
    entities:
      item:
        facets:
          identity:
            fields:
              tags: {type: list, of: {type: string, maxLength: 5}, maxItems: 3, default: []}
              rates: {type: list, of: {type: decimal, scale: 2, max: 10}}
              halves: {type: list, of: {type: decimal, scale: 1}, derive: "self.rates.map(rate, rate / 2)"}
              parent: {type: ref, to: item, onDelete: cascade}
              twin: {type: ref, to: item, onDelete: clear}
            actions:
              create: {roles: [clerk], output: {tags: self.tags, halves: "has(self.halves) ? self.halves : null"}}
              update: {roles: [clerk], emit: {Updated: {id: self.id}}}
              delete: {roles: [clerk], emit: {Deleted: {id: self.id}}}
              tag:
                roles: [clerk]
                input: {tag: {type: string}}
                set: {tags: "self.tags + [has(input.tag) ? input.tag : null]"}
                output: {tags: self.tags}
