blueprint: flats
roles: [clerk, guest]
modules:
  m:
    entities:
      person:
        facets:
          identity:
            fields:
              name: {type: string, required: true, personal: true}
              town: {type: string, default: Ayr}
              length: {type: integer, derive: size(self.name)}
              leases: {type: collection, of: lease, by: person}
              payouts: {type: integer, count: leases, where: item.paying}
              letters: {type: collection, of: ticket, by: person, sort: [text]}
            unique: [[name, town]]
            actions:
              update: {roles: [clerk]}
              first: {roles: [clerk], output: {id: "self.letters.map(t, t.id)[0]"}}
              create: {roles: [clerk]}
              erase:
                roles: [clerk]
                rules: {paidOut: {check: self.payouts == 0}}
                effects:
                  farewell: {when: "self.town == 'Bude'", adapter: webhook@1, target: bank, payload: {to: before.name}}
                  forget: {when: "self.town == 'Bude'", adapter: webhook@1, target: bank, payload: {id: self.id}}
              write:
                roles: [clerk]
                effects:
                  letter: {adapter: webhook@1, target: bank, payload: {to: self.name}}
                  tally: {adapter: webhook@1, target: bank, payload: {id: self.id}}
      lease:
        facets:
          identity:
            fields:
              person: {type: ref, to: person, required: true}
              open: {type: boolean, default: false}
              paying: {type: boolean, default: false}
            actions:
              refund:
                roles: [clerk]
                set: {paying: "true"}
                effects:
                  payout: {adapter: webhook@1, target: bank, payload: {to: self.person.name}, onSuccess: {action: paid}}
              paid: {roles: ["docket:system"], set: {paying: "false"}}
              create: {roles: [clerk]}
              reopen:
                roles: [clerk]
                rules: {local: {check: "self.person.town == 'Ayr' || self.person.name != ''"}}
                set: {open: "true"}
              greet:
                roles: [clerk]
                then: [{when: "self.person.name == 'Zoe'", action: reopen}]
              measure:
                roles: [clerk]
                rules: {short: {check: "!has(self.person.length) || self.person.length < 9"}}
              move:
                roles: [clerk]
                rules: {far: {check: "self.person.town != 'Ayr'"}}
              complain:
                roles: [clerk]
                input: {text: {type: string}}
                rules: &open {open: {check: self.open}}
                then: [{action: ticket.create, payload: {lease: self, text: input.text}}]
              mention:
                roles: [clerk]
                input: {text: {type: string}}
                then: [{when: self.open, action: ticket.create, payload: {lease: self, text: input.text}}]
              remind:
                roles: [clerk]
                input: {text: {type: string}}
                rules: *open
                effects:
                  later: {adapter: action@1, delay: P1D, send: {action: ticket.create, payload: {lease: self, text: input.text}}}
              inspect:
                roles: [clerk]
                input: {rooms: {type: list, of: {fields: {photos: {type: list, of: file}}}}}
                rules: *open
                then: [{each: input.rooms, action: room.create, payload: {lease: self, photos: item.photos}}]
      room:
        facets:
          identity:
            fields:
              lease: {type: ref, to: lease, required: true}
            actions:
              create:
                roles: [clerk]
                input: {photos: {type: list, of: file, default: []}}
                then: [{each: input.photos, action: photo.create, payload: {room: self, file: item}}]
      photo:
        facets:
          identity:
            fields:
              room: {type: ref, to: room, required: true}
              person: {type: ref, to: person, initial: self.room.lease.person}
              file: {type: file, personal: person}
              caption: {type: string, personal: person}
            actions:
              create: {roles: [clerk, guest]}
      ticket:
        facets:
          identity:
            fields:
              lease: {type: ref, to: lease, required: true}
              person: {type: ref, to: person, initial: self.lease.person}
              text: {type: string, personal: person}
              rank: {type: integer}
            actions:
              create: {roles: [clerk, "docket:system"]}
              update: {roles: [clerk]}
      wish:
        facets:
          identity:
            fields:
              person: {type: ref, to: person, initial: actor.id}
              text: {type: string, personal: person}
            actions:
              create: {roles: [clerk]}
