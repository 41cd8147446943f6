package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.json;
import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionRequest;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import dev.docket.value.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Several writes in one request: collections, then, invariants, atomicity and limits. */
class AtomicUnitTest {
  private static final EffectiveBlueprint DEPOT =
      DecisionHarness.link(
          """
          blueprint: depot
          roles: [clerk]
          modules:
            d:
              entities:
                crate:
                  facets:
                    identity:
                      fields:
                        parcels: {type: collection, of: d.parcel, by: crate}
                        count: {type: integer, count: parcels}
                        heavy: {type: integer, count: parcels, where: item.kg > 5}
                        kg: {type: integer, sum: parcels.kg}
                      invariants:
                        bearable: {check: self.kg <= 20}
                      actions:
                        create: {roles: [clerk], rules: {empty: {check: self.parcels.size() == 0}}}
                        delete: {roles: [clerk]}
                        list: {roles: [clerk], output: {ids: "self.parcels.map(p, p.id)"}}
                        grind: {roles: [clerk], output: {n: "self.parcels.filter(a, self.parcels.exists(b, b.kg > a.kg)).size()"}}
                        pack:
                          roles: [clerk]
                          input: {weights: {type: list, of: {type: integer}, maxItems: 20000}}
                          then:
                            - {action: d.parcel.create, each: input.weights, as: w, when: w >= 0, payload: {crate: self, kg: w}}
                          emit:
                            Packed: {count: self.count}
                            Filled: {when: self.kg == 20}
                          output: {was: before.parcels.size(), is: self.parcels.size(), kg: self.kg}
                        maybePack:
                          roles: [clerk]
                          input: {weights: {type: list, of: {type: integer}}}
                          then:
                            - {action: d.parcel.create, when: has(input.weights), each: input.weights, as: w, payload: {crate: self.id, kg: w}}
                        scrap:
                          roles: [clerk]
                          then:
                            - {action: d.parcel.delete, each: self.parcels, as: p, id: p.id}
                            - {action: d.crate.delete, id: self.id}
                          output: {count: before.count, id: self.id}
                        ship:
                          roles: [clerk]
                          effects:
                            tell: {adapter: webhook@1, target: carrier, payload: {kg: self.kg}, delay: PT1H, attempts: 3}
                            warn: {adapter: webhook@1, target: carrier, when: self.heavy > 0, at: "now + duration('48h')"}
                rack:
                  facets:
                    identity:
                      fields:
                        parcels: {type: collection, of: d.parcel, by: rack}
                      invariants:
                        notAlone: {check: self.parcels.size() != 1}
                        light: {check: "self.parcels.all(p, p.kg < 10)"}
                      actions: {create: {roles: [clerk]}}
                parcel:
                  facets:
                    identity:
                      fields:
                        crate: {type: ref, to: d.crate}
                        rack: {type: ref, to: d.rack}
                        kg: {type: integer, required: true}
                      actions:
                        create: {roles: [clerk], emit: {Added: {kg: self.kg}}}
                        update: {roles: [clerk]}
                        delete: {roles: [clerk]}
                        grow:
                          roles: [clerk]
                          set: {kg: self.kg + 1}
                          output: {was: before.crate.kg, is: self.crate.kg}
                        growTwice:
                          roles: [clerk]
                          then: [{action: d.parcel.identity.grow, id: self.id}, {action: d.parcel.update, id: self, payload: {kg: self.kg * 2}}]
          """);

  private final DecisionHarness harness = new DecisionHarness(DEPOT);

  AtomicUnitTest() {
    harness.commit(
        command("d.crate.create", "c1"),
        command("d.crate.create", "c2"),
        parcel("p1", "c1", 1),
        parcel("p2", "c2", 6),
        parcel("p3", "c1", 3));
  }

  @Test
  void aMembersChangeMovesCountsAndSumsButNotTheParentsVersion() {
    Decision moved = harness.commit("d.parcel.update", "p2", "{'crate':'c1'}");
    assertThat(
            Stream.of("count", "heavy", "kg")
                .map(
                    field ->
                        harness.value("d.crate", "c1", field)
                            + "/"
                            + harness.value("d.crate", "c2", field)))
        .containsExactly("3/0", "1/0", "10/0");
    assertThat(moved.changes()).hasSize(1);
    assertThat(moved.affected())
        .extracting(Row::id, Row::version)
        .containsExactlyInAnyOrder(tuple("p2", 2L), tuple("c1", 1L), tuple("c2", 1L));
  }

  @Test
  void aCollectionIsOldestFirstWhoeverJoinedOrLeftInTheRequest() {
    Decision decision =
        harness.commit(
            parcel("p0", "c1", 1),
            command("d.parcel.update", "p2", "{'crate':'c1'}"),
            command("d.parcel.delete", "p1"),
            command("d.crate.identity.list", "c1"),
            command("d.crate.identity.list", "c2"));
    assertThat(Json.tree(decision.results().get(3).output()))
        .isEqualTo(json("{'ids':['p2','p3','p0']}"));
    assertThat(Json.tree(decision.results().get(4).output())).isEqualTo(json("{'ids':[]}"));
  }

  @Test
  void aCandidateHasNoMembersEvenUnderATakenId() {
    assertThat(outcome(harness.send(command("d.crate.create", "c1"))))
        .isEqualTo("UNIQUE_VIOLATION");
  }

  @Test
  void beforeReadsThroughRefsAsThingsWere() {
    assertThat(
            Json.tree(
                harness.commit(command("d.parcel.identity.grow", "p1")).results().get(0).output()))
        .isEqualTo(json("{'was':4,'is':5}"));
  }

  @Test
  void outputAndEventsSeeWhatThenWroteAndACommandsOwnEventsComeFirst() {
    Decision decision = harness.commit("d.crate.identity.pack", "c1", "{'weights':[2,-1,4]}");
    assertThat(decision.results())
        .extracting(ActionResult::output)
        .containsExactly(Values.of(json("{'was':2,'is':4,'kg':10}")));
    assertThat(decision.events())
        .extracting(
            Decision.EmittedEvent::name,
            Decision.EmittedEvent::payload,
            Decision.EmittedEvent::direct)
        .containsExactly(
            tuple("Packed", json("{'count':4}"), true),
            tuple("Added", json("{'kg':2}"), false),
            tuple("Added", json("{'kg':4}"), false));
  }

  @Test
  void eachStepOfThenSeesTheStepBefore() {
    assertThat(
            harness.commit(command("d.parcel.identity.growTwice", "p3")).results().get(0).version())
        .isEqualTo(3);
    assertThat(harness.value("d.parcel", "p3", "kg")).isEqualTo("8");
  }

  @Test
  void aWhenCanGuardTheListOfEach() {
    assertThat(harness.commit(command("d.crate.identity.maybePack", "c1")).changes()).isEmpty();
  }

  @Test
  void thenCanDeleteTheMembersAndThenTheirParent() {
    Decision decision = harness.commit(command("d.crate.identity.scrap", "c1"));
    assertThat(decision.changes())
        .extracting(change -> change.after().id())
        .containsExactly("p1", "p3", "c1");
    assertThat(Json.tree(decision.results().get(0).output()))
        .isEqualTo(json("{'count':2,'id':'c1'}"));
  }

  @Test
  void anInvariantMayBeBrokenWithinAUnitButNotAtItsEnd() {
    assertThat(harness.send(parcel("p4", "c1", 17)).error().token())
        .isEqualTo("d.crate.identity.bearable");
    harness.commit(parcel("p4", "c1", 17), command("d.parcel.delete", "p1"));
  }

  @Test
  void aMembersChangeChecksItsOldAndItsNewParent() {
    harness.commit(
        command("d.rack.create", "r1"),
        command("d.rack.create", "r2"),
        rack("p1", "r1"),
        rack("p2", "r1"));
    assertThat(outcome(harness.send(rack("p3", "r2")))).isEqualTo("INVARIANT_VIOLATED");
    assertThat(outcome(harness.send(rack("p3", "r2"), rack("p1", "r2"))))
        .isEqualTo("INVARIANT_VIOLATED");
    assertThat(outcome(harness.send(command("d.parcel.delete", "p1"))))
        .isEqualTo("INVARIANT_VIOLATED");
    assertThat(harness.send("d.parcel.update", "p1", "{'kg':10}").error().token())
        .isEqualTo("d.rack.identity.light");
    harness.commit(rack("p1", "r2"), rack("p2", "r2"));
  }

  @Test
  void aRefusedRequestLeavesOnlyItsError() {
    Decision decision = harness.send(parcel("p4", "c1", 1), parcel("p5", "nowhere", 1));
    assertThat(decision)
        .isEqualTo(
            new Decision(
                Status.DENIED,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                decision.error()));
    assertThat(Json.tree(decision.error().details()).get("command").asInt()).isEqualTo(1);
  }

  @Test
  void commandsOnTheirOwnCommitUpToTheFirstRefusalAndResumeFromIt() {
    List<Submission.Command> work =
        List.of(parcel("p4", "c1", 1), parcel("p5", "c1", 16), command("d.parcel.delete", "p2"));
    Decision first = harness.send(new Submission(work, ActionRequest.Atomicity.COMMAND, 0, null));
    assertThat(tuple(first.status(), first.results().size(), first.events().size()))
        .isEqualTo(tuple(Status.PARTIAL, 1, 1));
    assertThat(harness.value("d.crate", "c1", "kg")).isEqualTo("5");
    var rest = new Submission(work, ActionRequest.Atomicity.COMMAND, 1, null);
    assertThat(harness.send(rest).status()).isEqualTo(Status.PARTIAL);
    assertThat(
            harness
                .send(new Submission(work.subList(1, 3), ActionRequest.Atomicity.COMMAND, 0, null))
                .status())
        .isEqualTo(Status.DENIED);
    harness.commit(command("d.parcel.delete", "p1"));
    assertThat(harness.send(rest).results())
        .extracting(ActionResult::id)
        .containsExactly("p5", "p2");
  }

  @Test
  void effectsArePlannedWithTheirTimes() {
    assertThat(
            harness
                .commit(
                    command("d.crate.identity.ship", "c1"), command("d.crate.identity.ship", "c2"))
                .effects())
        .extracting(
            Decision.PlannedEffect::name,
            Decision.PlannedEffect::command,
            Decision.PlannedEffect::payload,
            Decision.PlannedEffect::notBefore)
        .containsExactly(
            tuple("tell", 0, json("{'kg':4}"), DecisionHarness.NOW.plusSeconds(3600)),
            tuple("tell", 1, json("{'kg':6}"), DecisionHarness.NOW.plusSeconds(3600)),
            tuple("warn", 1, json("{}"), DecisionHarness.NOW.plus(Duration.ofDays(2))));
  }

  @Test
  void anEffectThatCannotBeDeliveredRefusesByItsTargetsName() {
    harness.obstacle = "It has no URL.";
    Problem error = harness.send(command("d.crate.identity.ship", "c1")).error();
    assertThat(error.code()).isEqualTo("ADAPTER_UNAVAILABLE");
    assertThat(error.message()).contains("carrier", "It has no URL.");
  }

  @Test
  void aCallersBudgetCountsTheWritesOfThen() {
    var pack = List.of(command("d.crate.identity.pack", "c1", "{'weights':[1,1,1]}"));
    assertThat(outcome(harness.send(new Submission(pack, ActionRequest.Atomicity.REQUEST, 0, 2L))))
        .isEqualTo("BUDGET_EXCEEDED");
    assertThat(outcome(harness.send(new Submission(pack, ActionRequest.Atomicity.REQUEST, 0, 3L))))
        .isEqualTo("committed");
  }

  @Test
  void commandsThroughThenAreLimited() {
    String weights = Collections.nCopies(DecisionLimits.COMMANDS, 0).toString();
    assertThat(
            harness
                .send("d.crate.identity.pack", "c1", "{'weights':" + weights + "}")
                .error()
                .message())
        .contains("10000 commands");
  }

  @Test
  void countsAndSumsReadNoMembersAndALongCollectionIsRefused() {
    crowd(DecisionLimits.MEMBERS - 1);
    harness.commit(command("d.parcel.identity.grow", "p1"));
    assertThat(harness.questions).containsExactly("find d.parcel p1", "find d.crate c1");
    assertThat(outcome(harness.send(command("d.crate.delete", "c1"))))
        .isEqualTo("STILL_REFERENCED");
    assertThat(harness.questions)
        .containsExactly("find d.crate c1", "referring d.parcel.crate c1 1");
    assertThat(harness.send(command("d.crate.identity.list", "c1")).error().message())
        .contains("10000 members");
  }

  @Test
  void aCostlyExpressionRunsOutOfFuel() {
    crowd(3000);
    Problem error = harness.send(command("d.crate.identity.grind", "c1")).error();
    assertThat(error.code()).isEqualTo("BUDGET_EXCEEDED");
    assertThat(error.message()).contains("steps");
  }

  /**
   * The overlay must show each command exactly what the state would, had the earlier ones been
   * stored.
   */
  @Property(tries = 150, seed = "4")
  void oneRequestOfManyCommandsEndsAsManyRequestsOfOne(@ForAll long seed) {
    var random = new java.util.Random(seed);
    var eachSeparately = new AtomicUnitTest().harness;
    List<Submission.Command> accepted = new ArrayList<>();
    List<ActionResult> results = new ArrayList<>();
    for (int count = 0; count < 30; count++) {
      String parcel = "p" + random.nextInt(8);
      String crate = "c" + random.nextInt(4);
      var submitted =
          switch (random.nextInt(8)) {
            case 0, 1 -> parcel(parcel, crate, random.nextInt(8));
            case 2, 3 -> command("d.parcel.update", parcel, "{'crate':'" + crate + "'}");
            case 4 -> command("d.parcel.delete", parcel);
            case 5 -> command(random.nextBoolean() ? "d.crate.create" : "d.crate.delete", crate);
            case 6 -> command("d.parcel.identity.grow", parcel);
            default -> command("d.crate.identity.list", crate);
          };
      Decision decision = eachSeparately.send(submitted);
      if (decision.error() == null) {
        accepted.add(submitted);
        results.addAll(decision.results());
      } else {
        var replayed = Stream.concat(accepted.stream(), Stream.of(submitted)).toList();
        assertThat(
                outcome(
                    new AtomicUnitTest()
                        .harness.send(
                            new Submission(replayed, ActionRequest.Atomicity.COMMAND, 0, null))))
            .isEqualTo(outcome(decision));
      }
    }
    var together = new AtomicUnitTest().harness;
    assertThat(together.commit(accepted.toArray(Submission.Command[]::new)).results())
        .isEqualTo(results);
    assertThat(together.state.rows()).isEqualTo(eachSeparately.state.rows());
  }

  /** Adds weightless members behind the decider's back. */
  private void crowd(int count) {
    Row model = harness.row("d.parcel", "p1");
    for (int number = 0; number < count; number++) {
      Object[] values = model.values();
      values[model.entity().field("kg").slot()] = (long) number;
      harness.state.put(
          new Row(model.entity(), "n" + number, 1, Row.PROVISIONAL_POSITION, false, values));
    }
  }

  private static Submission.Command parcel(String id, String crate, int kg) {
    return command("d.parcel.create", id, "{'crate':'" + crate + "','kg':" + kg + "}");
  }

  private static Submission.Command rack(String parcel, String rack) {
    return command("d.parcel.update", parcel, "{'rack':'" + rack + "'}");
  }
}
