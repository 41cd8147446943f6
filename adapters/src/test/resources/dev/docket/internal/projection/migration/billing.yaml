blueprint: billing
roles: [clerk]
config:
  rate: {type: decimal, scale: 2, value: 0.19}
modules:
  b:
    entities:
      client:
        facets:
          identity:
            fields:
              invoices: {type: collection, of: invoice, by: client}
              tax: {type: decimal, scale: 2, sum: invoices.vat}
              large: {type: integer, count: invoices, where: item.net > 150}
            actions:
              create: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [tax, large], history: true}
      invoice:
        facets:
          identity:
            fields:
              client: {type: ref, to: client}
              net: {type: decimal, scale: 4, required: true}
              note: {type: string, unique: true}
              vat: {type: decimal, scale: 2, derive: self.net * config.rate}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
          dunning:
            fields:
              level: {type: integer, default: 0}
            actions:
              arm:
                roles: [clerk]
                effects:
                  due:
                    adapter: action@1
                    delay: PT1H
                    while: self.vat > 0
                    send: {action: chase, id: self.id, payload: {by: 5}}
                    onSuccess: {action: annotate, id: self.id, payload: {text: string(result.recordId)}}
              chase: {roles: ["docket:system"], input: {by: {type: integer}}, set: {level: self.level + 1}}
              annotate: {roles: ["docket:system"], input: {text: {type: string}}, set: {level: self.level + 10}}
        projections:
          list: {roles: [clerk], fields: [net, vat, note, level, client.tax], sort: note, history: true}
          taxed: {roles: [clerk], fields: [vat], where: self.vat > 20, history: true}
