# Every place to which a personal value can go. Without its #marked lines it is the program of
# format1.ndjson, which the release of format 1 wrote.
blueprint: shop
roles: [clerk]
modules:
  s:
    entities:
      customer:
        facets:
          identity:
            fields:
              name:
                type: string
                required: true
                #marked personal: true
              email:
                type: string
                unique: caseInsensitive
                #marked personal: true
              phone:
                type: string
                #marked personal: true
              greeting: {type: string, derive: "'Dear ' + self.name"}
              visits: {type: integer, default: 0}
              invoices: {type: collection, of: invoice, by: customer}
              billed: {type: integer, sum: invoices.amount}
              open: {type: integer, count: invoices, where: "!item.paid"}
              #totalled tips: {type: integer, sum: invoices.tip}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
              #marked erase: {roles: [clerk, "docket:system"], rules: {settled: {check: self.open == 0}}}
              #marked leave: {roles: [clerk], effects: {later: {adapter: action@1, delay: P30D, send: {action: erase, id: self.id}}}}
              visit: {roles: [clerk], set: {visits: self.visits + 1}}
              greet:
                roles: [clerk]
                output: {name: self.name}
                emit: {Greeted: {name: self.name}}
                effects:
                  board: {adapter: realtime@1, payload: {name: self.name}}
              lookUp:
                roles: [clerk]
                effects:
                  call:
                    adapter: webhook@1
                    target: main
                    payload: {email: self.email}
                    onSuccess: {action: notePhone, id: self.id, payload: {phone: string(result.phone)}}
              notePhone:
                roles: ["docket:system"]
                input: {phone: {type: string}}
                set: {phone: input.phone}
              remind:
                roles: [clerk]
                effects:
                  letter: {adapter: webhook@1, target: main, delay: P1D, payload: {name: self.name}}
                  count: {adapter: webhook@1, target: main, delay: P1D, payload: {customer: self.id}}
              identify:
                roles: [clerk]
                evidence: {passport: {mediaTypes: [text/plain]}}
              signIn:
                roles: [clerk]
                input:
                  password:
                    type: string
                    #marked personal: true
                rules:
                  known: {check: input.password == self.name}
        projections:
          list: {roles: [clerk], fields: [name, email, phone, greeting, visits, billed], search: [name, email], history: true}
      invoice:
        facets:
          identity:
            fields:
              customer: {type: ref, to: customer, required: true}
              address:
                type: string
                #marked personal: customer
              label: {type: string, derive: "has(self.address) ? 'To ' + self.address : 'Unaddressed'"}
              tip:
                type: integer
                #marked personal: customer
              amount: {type: integer, default: 10}
              paid: {type: boolean, default: true}
            actions:
              create: {roles: [clerk]}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [customer, customer.name, address, label, amount], search: [address], history: true}
