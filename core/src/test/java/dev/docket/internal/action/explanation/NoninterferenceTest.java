package dev.docket.internal.action.explanation;

import static dev.docket.testing.DecisionHarness.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRequest;
import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Two stores that differ only in what a caller cannot read give them the same answers. */
class NoninterferenceTest {
  private static final String BOX = "m.box.identity.";
  private static final EffectiveBlueprint PROGRAM =
      DecisionHarness.link(
          """
          blueprint: boxes
          roles: [clerk, guest]
          modules:
            m:
              entities:
                box:
                  facets:
                    identity:
                      fields:
                        owner: {type: string}
                        open: {type: integer, default: 0}
                        secret: {type: integer, default: 0}
                        tag: {type: string, unique: true}
                        over: {type: boolean, derive: self.open > self.secret}
                        twin: {type: ref, to: m.box}
                        items: {type: collection, of: m.item, by: box}
                      invariants: {sane: {check: self.open < 1000}}
                      actions:
                        create: {roles: [clerk]}
                        update: {roles: [clerk, guest]}
                        tell:
                          roles: [guest]
                          input: {n: {type: integer, default: 0}}
                          emit:
                            Told: {n: input.n, open: self.open, secret: self.secret, size: self.items.size()}
                          output: {open: self.open, secret: self.secret}
                          effects:
                            alarm: {adapter: webhook@1, target: x, when: self.secret > input.n}
                            note: {adapter: webhook@1, target: x, when: input.n > 0}
                        copy: {roles: [guest], set: {open: self.secret}, output: {open: self.open}}
                        put:
                          roles: [guest]
                          input: {n: {type: integer, default: 0}}
                          set: {open: input.n}
                          output: {open: self.open, over: self.over}
                        sweep:
                          roles: [guest]
                          then: [{action: m.item.identity.touch, each: self.items, as: it, id: it.id}]
                        maybe:
                          roles: [guest]
                          then: [{action: m.box.identity.bump, when: self.secret > 1, id: self.id, payload: {n: 1}}]
                          output: {open: self.open}
                        relay:
                          roles: [guest]
                          then: [{action: m.box.identity.bump, id: self.id, payload: {n: self.secret}}]
                          output: {open: self.open}
                        poke:
                          roles: [guest]
                          then: [{action: m.box.identity.bump, when: has(self.twin), id: self.twin.id, payload: {n: 1}}]
                        bump:
                          roles: [clerk]
                          input: {n: {type: integer}}
                          rules: {modest: {check: input.n < 4242}}
                          set: {open: self.open + input.n}
                          emit: {Bumped: {}}
                  projections:
                    mine: {roles: [guest], where: self.owner == actor.id, fields: [open]}
                    all: {roles: [clerk], fields: [open, secret, over, twin]}
                item:
                  facets:
                    identity:
                      fields:
                        box: {type: ref, to: m.box}
                        touches: {type: integer, default: 0}
                        number: {type: integer, initial: "next('items')"}
                      actions:
                        create: {roles: [clerk, guest], output: {number: self.number}}
                        touch: {set: {touches: self.touches + 1}, emit: {Touched: {}}}
          """);

  @Property(tries = 300, seed = "11")
  void plansAndExplanationsDependOnlyOnWhatTheCallerCanRead(@ForAll long seed) {
    var random = new Random(seed);
    List<Submission.Command> commands = new ArrayList<>();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      commands.add(anyOrder(random));
    }
    var request =
        new Submission(commands, ActionRequest.Atomicity.values()[random.nextInt(2)], 0, null);

    assertThat(answers(store(random), request)).isEqualTo(answers(store(random), request));
  }

  @Test
  void aPlanKeepsWhatRestsOnTheRequestAndOnReadableValues() {
    Plan plan = plan(store(new Random(1)), command(BOX + "tell", "mine", "{'n':3}"));

    assertThat(Json.tree(plan.results().get(0).output()).propertyNames()).containsExactly("open");
    assertThat(plan.results().get(0).version()).isEqualTo(1);
    assertThat(Json.tree(plan.events().get(0).payload()).propertyNames())
        .containsExactlyInAnyOrder("n", "open");
    assertThat(plan.effects())
        .extracting(effect -> effect.name() + " " + effect.reached())
        .containsExactly("note true", "alarm false");
  }

  @Test
  void aPlanShowsNoCheckOfAnActionWhoseRoleTheCallerLacks() {
    DecisionHarness harness = store(new Random(1));

    Plan refused = plan(harness, command(BOX + "bump", "mine"), command(BOX + "bump", "other"));
    Plan relayed = plan(harness, command(BOX + "relay", "mine"));

    assertThat(Json.text(refused))
        .contains("ACCESS_DENIED")
        .doesNotContain("modest", "sane", "Bumped");
    assertThat(Json.text(relayed)).contains("modest").doesNotContain("4242");
  }

  private static Submission.Command anyOrder(Random random) {
    String id = random.nextBoolean() ? "mine" : "other";
    int n = random.nextInt(4);
    return switch (random.nextInt(10)) {
      case 0 -> command(BOX + "update", id, "{'secret':" + n + "}");
      case 1 -> command(BOX + "update", id, "{'tag':'" + id + n + "'}");
      case 2 -> command("m.item.create", null, "{'box':'" + id + "'}");
      case 3 -> command(BOX + "tell", id, "{'n':" + n + "}");
      case 4 -> command(BOX + "put", id, "{'n':" + n + "}");
      default ->
          command(
              BOX + List.of("copy", "sweep", "maybe", "relay", "poke").get(random.nextInt(5)), id);
    };
  }

  /** The guest reads the one field {@code open} of the box {@code mine}. All else is random. */
  private static DecisionHarness store(Random random) {
    var harness = new DecisionHarness(PROGRAM);
    String box = "{'owner':'%s','open':%s,'secret':%s,'tag':'%s'%s}";
    harness.commit(
        command(
            BOX + "create",
            "other",
            box.formatted(
                "x", random.nextInt(4), random.nextInt(4), "other" + random.nextInt(4), "")),
        command(
            BOX + "create",
            "mine",
            box.formatted(
                "gus",
                5,
                random.nextInt(8),
                "mine" + random.nextInt(4),
                random.nextBoolean() ? ",'twin':'other'" : "")));
    List<Submission.Command> more =
        new ArrayList<>(List.of(command(BOX + "bump", "other", "{'n':" + random.nextInt(2) + "}")));
    for (int count = random.nextInt(5); count > 0; count--) {
      more.add(
          command(
              "m.item.create",
              "i" + count,
              random.nextBoolean() ? "{'box':'mine'}" : "{'box':'other'}"));
    }
    harness.commit(more.toArray(Submission.Command[]::new));
    return harness.as("gus", "guest");
  }

  /** Ids that Docket makes are random, so they are masked. */
  private static String answers(DecisionHarness harness, Submission request) {
    TracedDecision traced = decide(harness, request);
    assertThat(traced.decision().error()).isNull();
    return Json.text(
            List.of(plan(harness, traced), ExplanationBuilder.build(traced, Viewer.REQUESTER)))
        .replaceAll("made-[0-9]+-[0-9]+", "made");
  }

  private static Plan plan(DecisionHarness harness, Submission.Command... commands) {
    return plan(
        harness,
        decide(
            harness, new Submission(List.of(commands), ActionRequest.Atomicity.REQUEST, 0, null)));
  }

  private static Plan plan(DecisionHarness harness, TracedDecision traced) {
    return PlanBuilder.build(
        traced,
        traced.analyse(ReadAccess.in(PROGRAM, harness.actor, DecisionHarness.NOW, harness.state)));
  }

  private static TracedDecision decide(DecisionHarness harness, Submission request) {
    return TracedDecision.decide(PROGRAM, request, harness.inputs(), harness.state);
  }
}
