package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRequest;
import dev.docket.action.PlanActions;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.port.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The effects that {@code publish} implies hide and erase values as declared ones do. */
class PublishedEventErasureTest {
  private static final String PUBLISH = "publish: {adapter: webhook@1, target: main}\n";
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk, porter]
      modules:
        s:
          entities:
            customer:
              facets:
                identity:
                  fields:
                    name: {type: string, personal: true}
                  actions:
                    create: {roles: [clerk]}
                    erase: {roles: [clerk]}
                    greet:
                      roles: [porter]
                      emit: {Greeted: {name: self.name}}
      """;
  private static final Actor PORTER = Actor.of("pat", "north", "porter");

  @Test
  void aPlanHidesThePayloadAndAnErasureReachesItAfterPublishingHasEnded() {
    try (var shop = new Shop(Location.memory()).deploy(PUBLISH + PROGRAM)) {
      List<String> sent = new ArrayList<>();
      shop.receiver.answer(
          delivery -> {
            sent.add(delivery.payload().path("name").asString());
            return new Outcome.Delivered(Json.object());
          });
      shop.commit(NORTH, customer("create", "a", "name", SUBJECT));
      shop.commit(NORTH, customer("create", "b", "name", NEIGHBOUR));
      var plan = new PlanActions(PORTER, ActionRequest.of(customer("greet", "a")));
      assertThat(Json.text(shop.docket.call(plan))).contains("Greeted").doesNotContain(SUBJECT);
      shop.commit(PORTER, customer("greet", "a"));
      shop.docket.deliverDue();
      shop.commit(PORTER, customer("greet", "a"), customer("greet", "b"));
      shop.deploy(PROGRAM);

      shop.commit(NORTH, customer("erase", "a"));
      shop.docket.deliverDue();

      assertThat(sent).containsExactly(SUBJECT, NEIGHBOUR);
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      shop.assertVerifies();
    }
  }
}
