blueprint: lots
roles: [clerk]
locale: sv
modules:
  s:
    entities:
      site:
        facets:
          identity:
            fields:
              products: {type: collection, of: product, by: site}
              #later oldest: {type: date, min: products.oldest}
            actions:
              create: {roles: [clerk]}
              find:
                roles: [clerk]
                input: {code: {type: string}}
                output: {lot: "found('lot', {'code': input.code}) ? lookup('lot', {'code': input.code}).id : ''"}
        projections:
          list: {roles: [clerk], history: true, fields: [version
            #later , oldest
            ]}
      product:
        facets:
          identity:
            fields:
              site: {type: ref, to: site}
              lots: {type: collection, of: lot, by: product}
              open: {type: collection, of: lot, by: product, where: item.left > 0, sort: receivedOn}
              named: {type: collection, of: lot, by: product, sort: [-name, cost, left]}
              #later stock: {type: integer, sum: open.quantity}
              #later oldest: {type: date, min: open.receivedOn}
              #later dearest: {type: decimal, scale: 1, max: lots.cost, where: item.left > 1}
            actions:
              create: {roles: [clerk]}
              show:
                roles: [clerk]
                output: {open: "self.open.map(l, l.id)", named: "self.named.map(l, l.id)"}
        projections:
          list: {roles: [clerk], history: true, fields: [site
            #later , stock, oldest, dearest
            ]}
      lot:
        facets:
          identity:
            fields:
              product: {type: ref, to: product}
              code: {type: string, unique: caseInsensitive}
              name: {type: string}
              receivedOn: {type: date}
              cost: {type: decimal, scale: 2}
              quantity: {type: integer, required: true}
              picks: {type: collection, of: pick, by: lot}
              picked: {type: integer, sum: picks.quantity}
              left: {type: integer, derive: self.quantity - self.picked}
            actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, delete: {roles: [clerk]}}
        projections:
          list: {roles: [clerk], history: true, fields: [product, receivedOn, left]}
          bare: {roles: [clerk], fields: [product]}
      line:
        facets:
          identity:
            fields:
              product: {type: ref, to: product}
              quantity: {type: integer}
              picks: {type: collection, of: pick, by: line}
              picked: {type: integer, sum: picks.quantity}
            actions:
              create:
                roles: [clerk]
                then:
                  - each: self.product.open
                    as: lot
                    while: self.picked < self.quantity
                    action: pick.create
                    payload: {line: self, lot: lot, quantity: "min(lot.left, self.quantity - self.picked)"}
                output: {lots: "self.picks.map(p, p.lot.id)"}
      pick:
        facets:
          identity:
            fields:
              line: {type: ref, to: line}
              lot: {type: ref, to: lot}
              quantity: {type: integer}
