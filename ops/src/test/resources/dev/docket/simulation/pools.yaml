# The simulation's program. A deployment fills in LIMIT and BONUS, and may turn on the invariant `capped`.
# A new BONUS is a migration.
blueprint: pools
roles: [clerk]
config:
  limit: {type: integer, value: LIMIT}
modules:
  m:
    schedules:
      interest:
        cron: "0 0 * * *"
        action: account.funds.accrue
        where: self.balance < 60
        payload: {firing: now}
        missed: all
    entities:
      pool:
        facets:
          identity:
            fields:
              accounts: {type: collection, of: account, by: pool}
              members: {type: integer, count: accounts}
              total: {type: integer, sum: accounts.balance}
            actions:
              create: {roles: [clerk]}
              erase: {roles: [clerk]}
        projections:
          list: {roles: [clerk], fields: [members, total]}
      account:
        facets:
          identity:
            fields:
              pool: {type: ref, to: pool, required: true, immutable: true}
              tag: {type: string, unique: true}
              holder: {type: string, personal: pool}
              alias: {type: string, personal: pool, migrate: "old.holder + '-BONUS'"}
            actions:
              create:
                roles: [clerk]
                rules: {room: {check: input.pool.members < 4}}
              update: {roles: [clerk]}
              delete: {roles: [clerk]}
              sign: {roles: [clerk], input: {holder: {type: string}}, set: {holder: input.holder}}
          funds:
            fields:
              balance: {type: integer, default: 50}
              armed: {type: boolean, default: false}
              notices: {type: integer, default: 0}
              points: {type: integer, default: 0, migrate: old.points + old.balance + BONUS}
            invariants:
              covered: {check: self.balance >= 0}
              #capped capped: {check: self.balance <= 100}
            actions:
              deposit:
                roles: [clerk]
                input: &amount {amount: {type: integer, required: true}}
                set: {balance: self.balance + input.amount}
              transfer:
                roles: [clerk]
                input: {<<: *amount, to: {type: ref, to: account, required: true}}
                rules: {small: {check: input.amount <= config.limit}}
                set: {balance: self.balance - input.amount}
                then: [{action: deposit, id: input.to.id, payload: {amount: input.amount}}]
              payOut:
                roles: [clerk]
                input: &cited {<<: *amount, slip: {type: string, required: true}}
                set: {balance: self.balance - input.amount}
                effects:
                  call:
                    adapter: flaky@1
                    attempts: 100
                    payload: {slip: input.slip}
                    onSuccess: {action: settle, id: self.id, payload: {slip: input.slip, amount: 0}}
                    onFailure: {action: refund, id: self.id, payload: {slip: input.slip, amount: input.amount}}
              settle: &notice
                roles: ["docket:system"]
                input: *cited
                set: {notices: self.notices + 1, balance: self.balance + input.amount}
              accrue:
                roles: ["docket:system"]
                input: {firing: {type: timestamp, required: true}}
                set: {balance: self.balance + 1}
              refund: *notice
              expire: *notice
              arm:
                roles: [clerk]
                input: {slip: {type: string, required: true}}
                set: {armed: true}
                effects:
                  timer:
                    adapter: action@1
                    delay: PT1M
                    attempts: 100
                    while: self.armed
                    send: {action: expire, id: self.id, payload: {slip: input.slip, amount: 0}}
              disarm:
                roles: [clerk]
                set: {armed: false}
        projections:
          list: {roles: [clerk], fields: [tag, balance, armed, notices, points, holder, alias]}
