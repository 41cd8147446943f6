blueprint: lookups
roles: [clerk]
modules:
  s:
    entities:
      product:
        facets:
          identity:
            fields:
              sku: {type: string, unique: caseInsensitive}
              lots: {type: collection, of: lot, by: product, where: item.left > 0, sort: [-name, left]}
              least: {type: integer, min: lots.left}
              most: {type: integer, max: lots.left}
            actions:
              create: {roles: [clerk]}
              find:
                roles: [clerk]
                input: {sku: {type: string}}
                output:
                  known: "found('s.product', {'sku': input.sku})"
                  id: "lookup('s.product', {'sku': input.sku}).id"
              clear:
                roles: [clerk]
                then:
                  - {each: self.lots, while: self.most > 2, action: lot.update, id: item, payload: {left: 0}}
                output: {lots: "self.lots.map(l, l.id)", any: size(self.lots) > 0}
      lot:
        facets:
          identity:
            fields:
              product: {type: ref, to: product}
              name: {type: string}
              left: {type: integer}
            actions:
              create: {roles: [clerk]}
