blueprint: desk
roles: [teller]
modules:
  desk:
    inbound:
      standardWebhooks: {verify: standardWebhooks@1, target: till, tenant: body.shop, when: body.type == 'paid', action: member.pay, id: body.member, payload: {amount: body.amount, on: body.on}}
      stripe: {verify: stripe@1, target: till, tenant: body.shop, action: member.pay, id: body.member, payload: {amount: "body.lines[0].cents / 100", on: body.on}}
      github: {verify: github@1, target: till, tenant: body.shop, action: member.create, payload: {name: body.user.name, integer: body.user.age, timestamp: body.at, boolean: has(body.vip)}}
    schedules:
      remind: {cron: "0 7 * * 1-5", action: member.remind, where: self.decimal > 100, missed: all}
    templates:
      reminder: <p>Dear {{name}},</p>{{#owed}}<p>You owe {{owed | number}}.</p>{{/owed}}{{> footer}}
      footer: <a href="https://example.test/{{name}}">Your account</a>
    entities:
      member:
        facets:
          identity:
            fields:
              name: {type: string, required: true}
              date: {type: date}
              timestamp: {type: timestamp}
              decimal: {type: decimal, scale: 2, default: 0}
              integer: {type: integer}
              boolean: {type: boolean}
            actions:
              create: {roles: [teller, "docket:system"]}
              pay:
                roles: ["docket:system"]
                input:
                  amount: {type: decimal, scale: 2, required: true}
                  on: {type: date, required: true}
                set: {decimal: input.amount, date: input.on}
              remind:
                roles: ["docket:system"]
                effects:
                  mail:
                    adapter: email@1
                    target: mail
                    template: reminder
                    payload: {to: "'desk@example.test'", subject: "'Reminder'", name: self.name, owed: self.decimal}
        projections:
          list:
            roles: [teller]
            fields: [name, date, timestamp, decimal, integer, boolean]
            search: [name]
