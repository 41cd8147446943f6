package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NORTH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.CancelledEffects;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.RecordExplanation;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An erase says which effects it ends, before and after. */
class CancelledEffectsTest {
  private static final Actor CLERK = Actor.of("cleo", "north", "clerk");
  private static final String ERASE = "person.erase a {}";

  @AutoClose private final Flats flats = new Flats();

  @Test
  void onlyUnfinishedEffectsWithTheSubjectsValuesAreListed() {
    write("a");
    flats.shop.docket.deliverDue();
    write("b");
    List<String> ids = Stream.of(write("a"), write("a")).sorted().toList();
    var counted = List.of(new CancelledEffects("letter", 2, null));
    var named = List.of(new CancelledEffects("letter", 2, ids));

    assertThat(plan(NORTH).cancelledEffects()).isEqualTo(named);
    assertThat(plan(CLERK).cancelledEffects()).isEqualTo(counted);
    assertThat(plan(CLERK).explanation().summary())
        .endsWith("The erasure would cancel these effects for good: letter (2).");
    assertThat(plan(Actor.of("nobody", "north")).cancelledEffects()).isNull();

    var request = new ExecuteActions(CLERK, Flats.request(ERASE).withKey("k"));
    ActionRecord record = flats.shop.docket.call(request);

    assertThat(record.cancelledEffects()).isEqualTo(counted);
    assertThat(flats.shop.docket.call(request).cancelledEffects()).isEqualTo(counted);
    RecordExplanation explained =
        flats.shop.docket.call(new ExplainRecord(NORTH, record.recordId()));
    assertThat(explained.cancelledEffects()).isEqualTo(named);
    assertThat(explained.summary()).endsWith("cancelled these effects for good: letter (2).");
    assertThat(flats.commit(ERASE).cancelledEffects()).isNull();
  }

  @Test
  void itsOwnEffectsAreListedUnlessTheyDependOnHiddenValues() {
    flats.commit("person.update a {'town': 'Bude'}");

    assertThat(plan(NORTH).cancelledEffects())
        .containsExactly(new CancelledEffects("farewell", 1, List.of()));
    assertThat(plan(CLERK).cancelledEffects()).isNull();
    ActionRecord record = flats.commit(ERASE);
    assertThat(record.cancelledEffects())
        .containsExactly(
            new CancelledEffects("farewell", 1, List.of(effectId(record, "farewell"))));
    assertThat(record.effects())
        .extracting(effect -> effect.name() + " " + effect.status())
        .containsExactlyInAnyOrder("farewell cancelled", "forget pending");
  }

  @Test
  void aRuleKeepsTheErasureWaitingForAPayout() {
    flats.commit("lease.refund la {}");
    assertThat(flats.send(NORTH, ERASE).error().token()).endsWith("paidOut");

    flats.shop.docket.deliverDue();

    assertThat(flats.commit(ERASE).cancelledEffects()).isNull();
  }

  private String write(String person) {
    return effectId(flats.commit("person.write " + person + " {}"), "letter");
  }

  private static String effectId(ActionRecord record, String name) {
    return record.effects().stream()
        .filter(effect -> effect.name().equals(name))
        .findFirst()
        .orElseThrow()
        .effectId();
  }

  private Plan plan(Actor actor) {
    return flats.shop.docket.call(new PlanActions(actor, Flats.request(ERASE)));
  }
}
