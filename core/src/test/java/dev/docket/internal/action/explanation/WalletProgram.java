package dev.docket.internal.action.explanation;

import static dev.docket.testing.DecisionHarness.command;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.testing.DecisionHarness;

/** A program whose checks, further commands and effects all depend on stored values. */
final class WalletProgram {
  static final String PAY = "w.wallet.funds.pay";
  static final EffectiveBlueprint PROGRAM =
      DecisionHarness.link(
          """
          blueprint: wallets
          roles: [clerk]
          config: {ceiling: {type: decimal, scale: 2, value: 5000000}}
          modules:
            people:
              entities:
                person:
                  label: Person
                  facets:
                    identity:
                      fields:
                        name: {type: string, unique: true}
                        wallets: {type: collection, of: w.wallet, by: owner}
                        worth: {type: decimal, scale: 2, sum: wallets.balance}
                      invariants: {modest: {check: self.worth < config.ceiling}}
                      actions: {create: {roles: [clerk]}, delete: {roles: [clerk]}}
                  projections:
                    names: {roles: [clerk], fields: [name]}
                    wealth: {roles: [clerk], fields: [worth]}
            w:
              errors:
                SHORT: {message: The wallet does not hold enough.}
              policies:
                sane: {check: "self.balance > 10 && input.amount < config.ceiling || input.amount < 5"}
              entities:
                wallet:
                  label: Wallet
                  facets:
                    identity:
                      fields:
                        owner: {type: ref, to: people.person}
                        feesTo: {type: ref, to: w.wallet}
                        tag: {type: string, unique: true}
                        number: {type: integer, initial: "next('wallets')"}
                      actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, delete: {roles: [clerk]}}
                    funds:
                      fields:
                        balance: {type: decimal, scale: 2, default: 0}
                        memo: {type: string, maxLength: 12}
                      invariants: {covered: {check: self.balance >= 0, error: SHORT}}
                      actions:
                        add:
                          label: Add money
                          roles: [clerk]
                          input: {amount: {type: decimal, scale: 2, required: true}}
                          rules: {positive: {check: input.amount > 0 && self.balance < config.ceiling}}
                          set: {balance: self.balance + input.amount}
                          emit: {Added: {balance: self.balance}}
                        pay:
                          label: Pay
                          roles: [clerk]
                          input:
                            to: {type: ref, to: w.wallet, required: true}
                            amount: {type: decimal, scale: 2, required: true}
                          policies: [sane]
                          rules: {other: {check: input.to.owner.name != self.owner.name}}
                          evidence: {slip: {when: input.amount > 4000000}}
                          set: {balance: self.balance - input.amount}
                          then:
                            - {action: w.wallet.funds.add, id: input.to.id, payload: {amount: input.amount}}
                            - {action: w.wallet.funds.add, when: has(self.feesTo), id: self.feesTo.id, payload: {amount: self.feesTo.balance}}
                          emit: {Paid: {amount: input.amount}}
                          effects: {tell: {adapter: webhook@1, target: bank, payload: {name: self.owner.name}}}
                        note: {roles: [clerk], set: {memo: self.owner.name + self.owner.name}}
                        cast: {roles: [clerk], rules: {odd: {check: int(self.owner.name) > 0}}}
                        copyTag:
                          roles: [clerk]
                          input: {from: {type: ref, to: w.wallet}}
                          then: [{action: w.wallet.update, id: self.id, payload: {tag: input.from.tag}}]
                  projections:
                    list: {roles: [clerk], fields: [balance, feesTo, owner.name]}
          """);

  private WalletProgram() {}

  /** Two people with a wallet each, {@code a} and {@code b}. The first holds the amount. */
  static DecisionHarness open(String name, String amount) {
    var harness = new DecisionHarness(PROGRAM);
    harness.commit(
        command("people.person.create", name + "1", "{'name':'" + name + "-one'}"),
        command("people.person.create", name + "2", "{'name':'" + name + "-two'}"),
        command("w.wallet.create", "a", "{'owner':'" + name + "1','tag':'" + name + "-a'}"),
        command("w.wallet.create", "b", "{'owner':'" + name + "2','tag':'" + name + "-b'}"),
        command("w.wallet.funds.add", "a", "{'amount':" + amount + "}"));
    return harness;
  }
}
