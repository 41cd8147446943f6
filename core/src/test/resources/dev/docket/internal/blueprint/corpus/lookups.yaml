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
            actions:
              create: {roles: [clerk]}
              find:
                roles: [clerk]
                input: {sku: {type: string}}
                output:
                  known: "found('s.product', {'sku': input.sku})"
                  id: "lookup('s.product', {'sku': input.sku}).id"
