blueprint: orders
roles: [clerk]
modules:
  shop:
    policies:
      screened: {use: screening@1}
    schedules:
      nightly: {cron: "0 2 * * *", action: order.count}
    entities:
      order:
        facets:
          identity:
            fields:
              item: {type: string, required: true}
            actions:
              create:
                roles: [clerk]
                policies: [screened]
                effects:
                  askCarrier:
                    adapter: courier@1
                    payload: {item: self.item}
                    onSuccess: {action: order.note, id: self.id, payload: {text: result.tracking}}
                    onFailure: {action: order.note, id: self.id, payload: {text: failure.code}}
                  remind:
                    adapter: webhook@1
                    target: customer
                    delay: P1D
          notes:
            fields:
              notes: {type: list, of: {type: string}, default: []}
            actions:
              note:
                roles: ["docket:system"]
                input: {text: {type: string, required: true}}
                set: {notes: "self.notes + [input.text]"}
              count:
                roles: ["docket:system"]
                set: {notes: "self.notes + [string(now)]"}
        projections:
          list: {roles: [clerk], fields: [item, notes]}
