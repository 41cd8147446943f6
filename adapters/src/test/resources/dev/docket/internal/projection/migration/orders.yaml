blueprint: orders
roles: [clerk]
modules:
  shop:
    entities:
      order:
        facets:
          identity:
            fields:
              net: {type: integer, required: true}
              speed: {type: enum, choices: [slow, Fast], default: slow}
              size: {type: enum, choices: [small, large], derive: "self.net > 99 ? 'large' : 'small'", freezeOn: [sent]}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
          flow:
            lifecycle: state
            fields:
              state: {type: enum, choices: [draft, held, sent], default: draft}
              alarm: {type: string}
            actions:
              hold: {roles: [clerk], from: draft, to: held}
              ship:
                roles: [clerk]
                to: sent
                effects:
                  late:
                    adapter: action@1
                    delay: PT1H
                    while: self.state == 'sent'
                    send: {action: warn, id: self.id, payload: {tone: "'mild'"}}
              warn: {roles: ["docket:system"], input: {tone: {type: enum, choices: [mild, stern]}}, set: {alarm: input.tone}}
        projections:
          list: {roles: [clerk], fields: [net, speed, size, state, alarm], history: true}
