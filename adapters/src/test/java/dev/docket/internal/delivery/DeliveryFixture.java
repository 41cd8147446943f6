package dev.docket.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ListEffects;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.port.Delivery;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A program with one action for each way of declaring an effect, and a Docket whose clock and
 * receiver a test controls.
 */
final class DeliveryFixture implements AutoCloseable {
  static final Instant START = Instant.parse("2026-03-02T09:00:00Z");
  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);
  static final String PROGRAM =
      """
      blueprint: works
      roles: [clerk]
      config: {prefix: {type: string, value: "J-"}}
      modules:
        w:
          entities:
            owner:
              facets:
                identity:
                  fields:
                    name: {type: string}
                    openJobs: {type: integer, count: jobs}
                    jobs: {type: collection, of: job, by: owner}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    nag:
                      roles: [clerk]
                      effects:
                        later: {adapter: webhook@1, target: main, delay: PT1H, while: self.openJobs < 1}
            job:
              facets:
                identity:
                  fields:
                    state: {type: string, default: open}
                    note: {type: string}
                    price: {type: decimal, scale: 2, default: 1.50}
                    ticks: {type: integer, default: 0}
                    owner: {type: ref, to: owner}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk, "docket:system"]}
                    delete: {roles: [clerk]}
                    ask:
                      roles: [clerk]
                      input: {tag: {type: string, default: t}}
                      effects:
                        call:
                          adapter: webhook@1
                          target: main
                          attempts: 3
                          while: self.state == 'open'
                          payload: {job: self.id}
                          onSuccess:
                            action: w.job.update
                            id: self.id
                            payload:
                              note: >-
                                has(result.extra)
                                ? config.prefix + self.owner.name + input.tag + actor.id + string(today) + string(self.price + result.extra)
                                : 'done'
                          onFailure: {action: w.job.update, id: self.id, payload: {note: failure.code}}
                    tell:
                      roles: [clerk]
                      effects:
                        call: {adapter: webhook@1, target: other}
                    mail:
                      roles: [clerk]
                      effects:
                        letter: {adapter: email@1, target: postRoom, payload: {to: "'a@example.com'", subject: "'s'"}}
                    remind:
                      roles: [clerk]
                      effects:
                        later: {adapter: webhook@1, target: main, delay: PT1H, while: self.price > 2}
                    picky:
                      roles: [clerk]
                      effects:
                        call: {adapter: webhook@1, target: main, onSuccess: {action: accept, id: self.id}}
                    accept:
                      roles: ["docket:system"]
                      rules: {ready: {check: has(self.note)}}
                      set: {ticks: self.ticks + 1}
                    arm:
                      roles: [clerk]
                      effects:
                        timer:
                          adapter: action@1
                          delay: PT1H
                          while: self.state == 'open'
                          send: {action: w.job.update, id: self.id, payload: {state: "'expired'"}}
                          onSuccess: {action: w.job.update, id: self.id, payload: {note: "'v' + string(result.version)"}}
                    spin:
                      roles: [clerk, "docket:system"]
                      set: {ticks: self.ticks + 1}
                      effects:
                        again: {adapter: action@1, send: {action: spin, id: self.id}}
                    tick:
                      roles: [clerk, "docket:system"]
                      set: {ticks: self.ticks + 1}
                      effects:
                        again: {adapter: action@1, delay: PT1M, send: {action: tick, id: self.id}}
                    announce:
                      roles: [clerk]
                      input: {roles: {type: string}, actors: {type: string}, word: {type: string}}
                      effects:
                        own: {adapter: realtime@1, when: "!has(input.roles)", payload: {word: input.word}}
                        wide: {adapter: realtime@1, when: has(input.roles), payload: {word: input.word, roles: "[input.roles]", actors: input.actors}}
                      emit:
                        First: {word: input.word}
                        Second: {word: input.word}
              projections:
                all: {roles: [clerk], fields: [state, note, ticks]}
      """;

  final SettableClock clock = new SettableClock(START);
  final RecordingAdapter receiver = new RecordingAdapter("webhook@1");
  final DocketAssembly docket;
  String tenant = "t";

  DeliveryFixture(Location location, Object... adapters) {
    List<Object> all = new ArrayList<>(List.of(adapters));
    all.add(receiver);
    docket = TestRuntimes.start(DocketSettings.of(location).withCachedAggregates(2), clock, all);
  }

  DeliveryFixture deploy(String program) {
    docket.call(ApplyDeployment.of(ADMIN, program, UUID.randomUUID().toString()));
    return this;
  }

  Actor as(String role) {
    return Actor.of(role, tenant, role);
  }

  static ActionCommand job(String action, String id, Object... payload) {
    Map<String, Object> members = new HashMap<>();
    for (int i = 0; i < payload.length; i += 2) {
      members.put((String) payload[i], payload[i + 1]);
    }
    return ActionCommand.of(
        action.contains(".") ? action : "w.job.identity." + action, id, members);
  }

  ActionRecord execute(ActionRequest request) {
    return docket.call(new ExecuteActions(as("clerk"), request));
  }

  ActionRecord commit(ActionCommand... commands) {
    ActionRecord record = execute(ActionRequest.of(commands));
    assertThat(record.error()).isNull();
    return record;
  }

  /** Creates a job and takes an action on it. */
  ActionRecord start(String action, String id) {
    return commit(job("create", id), job(action, id));
  }

  RecordExplanation explain(String recordId) {
    return docket.call(new ExplainRecord(as(Roles.AUDITOR), recordId));
  }

  RecordExplanation.Effect effect(ActionRecord record) {
    return explain(record.recordId()).effects().get(0);
  }

  String field(String id, String name) {
    return field("w.job", id, name);
  }

  String field(String entity, String id, String name) {
    return Json.tree(
            docket
                .call(
                    new RunQuery(
                        as("clerk"), QueryRequest.of(entity, "all").where(Filter.eq("id", id))))
                .rows()
                .get(0))
        .path(name)
        .asString("");
  }

  List<EffectSummary> list(String status) {
    return docket.call(ListEffects.of(as(Roles.OPERATOR), status)).effects();
  }

  List<Delivery> received() {
    return receiver.deliveries(tenant);
  }

  void pass(Duration time) {
    clock.set(clock.instant().plus(time));
    docket.deliverDue();
  }

  @Override
  public void close() {
    docket.close();
  }
}
