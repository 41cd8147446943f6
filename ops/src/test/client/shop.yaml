blueprint: shop
roles: [clerk]
modules:
  sales:
    entities:
      customer:
        facets:
          identity:
            fields:
              name: {type: string, required: true}
              orders: {type: collection, of: order, by: customer}
            actions:
              create: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [name], search: [name]}
      order:
        facets:
          identity:
            fields:
              customer: {type: ref, to: customer, required: true}
              units: {type: integer}
              gift: {type: boolean, default: false}
            actions:
              create: {roles: [clerk]}
          payment:
            fields:
              status: {type: enum, choices: [open, paid], default: open}
              paid: {type: decimal, scale: 2, default: 0}
            lifecycle: status
            actions:
              pay:
                roles: [clerk]
                from: [open]
                to: paid
                input:
                  amount: {type: decimal, scale: 2, required: true}
                set: {paid: input.amount}
                output:
                  paid: self.paid
                  units: self.units
                  payer: self.customer
                  flags: "[self.gift]"
        projections:
          list: {roles: [clerk], fields: [customer, customer.name, units, gift, status, paid]}
          totals:
            roles: [clerk]
            group: {by: [status], aggregates: [{fn: count, as: orders}]}
