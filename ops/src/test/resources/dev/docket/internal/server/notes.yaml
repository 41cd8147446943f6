blueprint: notes
roles: [writer]
modules:
  desk:
    inbound:
      charged: {verify: github@1, target: till, tenant: body.shop, when: "headers['x-github-event'] != 'ping'", action: note.charge, id: body.note, payload: {amount: body.amount}}
    entities:
      note:
        facets:
          identity:
            fields:
              title: {type: string, required: true, personal: true}
              cost: {type: decimal, scale: 2}
            actions:
              create: {roles: [writer]}
              update: {roles: [writer]}
              delete: {roles: [writer]}
          filing:
            fields:
              price: {type: decimal, scale: 2, default: 0}
            actions:
              charge:
                roles: [writer, "docket:system"]
                input:
                  amount: {type: decimal, scale: 2, required: true}
                rules:
                  positive: {check: input.amount > 0}
                set: {price: self.price + input.amount}
                emit: {Charged: {amount: input.amount}}
                output: {price: self.price}
              attach:
                roles: [writer]
                evidence:
                  page: {mediaTypes: [text/html]}
        projections:
          list:
            roles: [writer]
            fields: [title, cost, price]
            search: [title]
