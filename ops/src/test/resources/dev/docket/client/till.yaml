blueprint: till
roles: [clerk]
modules:
  shop:
    schedules:
      fee: {cron: "0 0 29 2 *", action: tab.pay, payload: {amount: "1.00"}}
    entities:
      tab:
        facets:
          identity:
            fields:
              scan: {type: file}
              paid: {type: decimal, scale: 2, default: 0}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              pay:
                roles: [clerk, "docket:system"]
                input:
                  amount: {type: decimal, scale: 2, required: true}
                rules:
                  positive: {check: input.amount > 0}
                set: {paid: self.paid + input.amount}
                emit: {Paid: {amount: input.amount}}
              attach:
                roles: [clerk]
                evidence:
                  page: {mediaTypes: [text/html]}
        projections:
          list: {roles: [clerk], fields: [scan, paid]}
