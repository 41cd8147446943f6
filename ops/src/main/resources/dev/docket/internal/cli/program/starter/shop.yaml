# A program to start from. `docket check shop.yaml` finds its faults, and `docket test shop.yaml` runs its scenarios.
blueprint: shop
roles: [clerk, manager]

modules:
  store:
    errors:
      OUT_OF_STOCK:
        message: There is not enough in stock.
        remedies:
          - {type: edit, field: quantity, label: Sell fewer}

    entities:
      product:
        title: name
        facets:
          # What create and update write.
          identity:
            fields:
              name: {type: string, required: true, unique: caseInsensitive}
              price: {type: decimal, scale: 2, required: true, min: 0}
            actions:
              create: {roles: [manager]}
              update: {roles: [manager]}

          # Only a facet's own actions change its fields.
          stock:
            fields:
              onHand: {type: integer, default: 0}
            actions:
              receive:
                roles: [clerk, manager]
                input:
                  quantity: {type: integer, required: true, min: 1}
                evidence:
                  note: {when: input.quantity > 1000}
                set: {onHand: self.onHand + input.quantity}
                output: {onHand: self.onHand}
              sell:
                roles: [clerk, manager]
                input:
                  quantity: {type: integer, required: true, min: 1}
                rules:
                  inStock: {check: input.quantity <= self.onHand, error: OUT_OF_STOCK}
                set: {onHand: self.onHand - input.quantity}
                emit:
                  Sold: {quantity: input.quantity, total: self.price * input.quantity}
                output: {onHand: self.onHand}

        # Callers read only through projections.
        projections:
          list:
            roles: [clerk, manager]
            fields: [name, price, onHand]
            search: [name]
            sort: [name]
            history: true
