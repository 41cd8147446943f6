package dev.docket.test;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.decision.PolicyQuestion;
import dev.docket.identity.Actor;
import dev.docket.port.Capabilities;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.port.PolicyAdapter;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.util.List;
import java.util.Map;

/** The commands, queries and adapters of orders.yaml. */
final class Orders {
  private static final Actor CLERK = Actor.of("cleo", "acme", "clerk");

  private Orders() {}

  /** One class for two ports, of which a test must reach only the policy. */
  static final class Courier implements EffectAdapter, PolicyAdapter {
    @Override
    public String name() {
      return "courier@1";
    }

    @Override
    public Outcome deliver(Delivery delivery) {
      return Outcome.permanent("REAL", "The real courier was called.");
    }

    @Override
    public Capabilities capabilities() {
      return EffectAdapter.super.capabilities();
    }

    @Override
    public String binding() {
      return "screening@1";
    }

    @Override
    public boolean permits(PolicyQuestion question) {
      return !question.toString().contains("dynamite");
    }
  }

  static ExecuteActions order(String item) {
    var create = ActionCommand.of("shop.order.identity.create", "o1", Map.of("item", item));
    return new ExecuteActions(CLERK, ActionRequest.of(create));
  }

  static List<String> notes(Docket docket) {
    var orders = docket.call(new RunQuery(CLERK, QueryRequest.of("shop.order", "list")));
    return orders.rows().get(0).list("notes", String.class);
  }
}
