blueprint: jars
roles: [cook]

config:
  scoop: {type: integer, value: 100}

modules:
  pantry:
    errors:
      TOO_LITTLE: {message: Too little is left.}
    policies:
      inspected: {use: inspector@1}
    entities:
      shelf:
        facets:
          identity:
            fields:
              jars: {type: collection, of: pantry.jar, by: shelf}
              load: {type: integer, sum: jars.grams}
            actions: {create: {roles: [cook]}, delete: {roles: [cook]}}
        projections:
          list: {roles: [cook], fields: [load]}
      jar:
        facets:
          identity:
            fields:
              label: {type: string, unique: true}
              shelf: {type: ref, to: pantry.shelf}
              number: {type: integer, initial: "next('jar')"}
            actions: {create: {roles: [cook]}, update: {roles: [cook]}, delete: {roles: [cook]}}
          content:
            fields:
              grams: {type: integer, default: 0}
            invariants:
              covered: {check: self.grams >= 0, error: TOO_LITTLE}
            actions:
              fill:
                roles: [cook]
                input:
                  grams: {type: integer, required: true}
                rules:
                  modest: {check: input.grams <= config.scoop}
                set: {grams: self.grams + input.grams}
                output: {load: self.shelf.load}
              pour:
                roles: [cook]
                input:
                  into: {type: ref, to: pantry.jar, required: true}
                  grams: {type: integer, required: true}
                set: {grams: self.grams - input.grams}
                then:
                  - {action: pantry.jar.content.fill, id: input.into.id, payload: {grams: input.grams}}
                emit:
                  Poured: {grams: input.grams}
              seal:
                roles: [cook]
                policies: [inspected]
                effects:
                  spoil: {adapter: action@1, send: {action: pantry.jar.content.empty, id: self.id}}
              empty:
                roles: ["docket:system"]
                set: {grams: "0"}
