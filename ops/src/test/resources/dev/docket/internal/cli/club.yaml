blueprint: club
roles: [clerk, porter, usher, mover]
modules:
  club:
    entities:
      member:
        facets:
          identity:
            fields:
              name: {type: string, label: Full name, required: true}
              email: {type: string, unique: caseInsensitive}
              born: {type: date}
              seen: {type: timestamp}
              amount: {type: decimal, scale: 3}
              qty: {type: integer}
              active: {type: boolean}
              level: {type: enum, choices: [gold, plain]}
              sponsor: {type: ref, to: member}
              lockers: {type: collection, of: locker, by: holder}
              lockerCount: {type: integer, count: lockers}
            actions:
              create: {roles: [clerk, porter]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
          dues:
            fields:
              paid: {type: integer, default: 0}
            actions:
              credit:
                roles: [clerk, porter]
                input:
                  months: {type: integer, required: true}
                rules:
                  limited: {check: self.paid + input.months <= 12}
                set: {paid: self.paid + input.months}
                output: {paid: self.paid}
              pay:
                roles: [clerk]
                input:
                  months: {type: list, of: {type: integer}, required: true}
                rules:
                  short: {check: size(input.months) <= 2}
                evidence:
                  slip: {when: self.paid > 0, mediaTypes: [application/pdf]}
                set: {paid: self.paid + size(input.months)}
                output: {paid: self.paid}
        projections:
          list:
            roles: [clerk]
            fields: [name, email, born, seen, amount, qty, active, level, sponsor, sponsor.name, paid]
            search: [name]
            sort: [name]
            history: true
          names: {roles: [usher], fields: [name], sort: [name]}
      visitor:
        facets:
          identity:
            fields:
              name: {type: string, required: true, personal: true}
            actions:
              create: {roles: [clerk]}
              erase: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [name]}
      visit:
        facets:
          identity:
            fields:
              visitor: {type: ref, to: visitor, required: true}
              phone: {type: string, personal: visitor}
              room: {type: integer}
            actions:
              create:
                roles: [clerk]
                set: {room: input.room + 100}
        projections:
          list: {roles: [clerk], fields: [visitor, phone, room]}
      locker:
        facets:
          identity:
            fields:
              holder: {type: ref, to: member, required: true}
            actions:
              create:
                roles: [clerk]
                rules:
                  one: {check: input.holder.lockerCount < 1}
              delete: {roles: [clerk]}
        projections:
          held: {fields: [holder]}
      badge:
        facets:
          identity:
            fields:
              colour: {type: string, default: blue}
              previous: {type: ref, to: badge}
              following: {type: ref, to: badge}
            actions:
              create: {roles: [clerk, porter]}
              update: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [colour]}
          links: {roles: [clerk], fields: [previous, following]}
      team:
        import: {roles: [mover]}
        guards:
          open: {check: self.state != 'closed', except: [import]}
        facets:
          identity:
            fields:
              name: {type: string, required: true}
              captain: {type: ref, to: player}
              players: {type: collection, of: player, by: team}
              fees: {type: integer, sum: players.fee, freezeOn: [closed]}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
          season:
            fields:
              state: {type: enum, choices: [open, closed], default: open}
            lifecycle: state
        projections:
          list: {roles: [clerk], fields: [name, captain, state, fees], sort: [name]}
      player:
        import: {roles: [mover]}
        facets:
          identity:
            fields:
              team: {type: ref, to: team, required: true}
              fee: {type: integer, required: true}
            invariants:
              charged: {check: self.fee > 0}
            actions:
              create:
                roles: [clerk]
                rules:
                  cheap: {check: input.fee < 10}
        projections:
          list: {roles: [clerk], fields: [team, fee]}
