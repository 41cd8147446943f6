package dev.docket.internal.assembly;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.audit.SearchRecords;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A Docket with vaults, whose amounts a keeper and their owner can read and a guest cannot. */
final class VaultFixture implements AutoCloseable {
  static final Actor KEEPER = Actor.of("kim", "t", "keeper");
  static final Actor GUEST = Actor.of("gus", "t", "guest");
  static final Actor AUDITOR = Actor.of("aud", "t", Roles.AUDITOR);

  private static final String PROGRAM =
      """
      blueprint: vaults
      roles: [keeper, guest]
      modules:
        m:
          entities:
            vault:
              facets:
                identity:
                  fields:
                    owner: {type: string}
                    parent: {type: ref, to: m.vault}
                    code: {type: string, unique: true}
                    amount: {type: integer, default: 0}
                    notes: {type: string, maxLength: 1000000}
                  invariants: {covered: {check: self.amount >= 0}}
                  actions:
                    create: {roles: [keeper, guest]}
                    delete: {roles: [guest]}
                    take:
                      roles: [keeper, guest]
                      input: {n: {type: integer, required: true, min: 1}}
                      set: {amount: self.amount - input.n}
                    seal: {roles: [keeper, guest], rules: {empty: {check: self.amount == 0}}}
                    pay:
                      roles: [guest]
                      allow: self.owner == actor.id && input.n < 10
                      input: {n: {type: integer, required: true}}
                      rules: {rich: {check: self.amount > 1000}}
                    audit: {roles: [keeper], rules: {odd: {check: self.amount == 7}}}
              projections:
                all: {roles: [keeper], fields: [amount, code]}
                mine: {roles: [guest], where: self.owner == actor.id, fields: [amount]}
      """;

  final DocketAssembly docket = DocketAssembly.start(DocketSettings.of(Location.memory()));

  VaultFixture() {
    docket.deployFile(ProgramSource.ofText("vaults.yaml", PROGRAM));
    execute(KEEPER, create("v", Map.of("amount", 500, "code", "c", "owner", "olga")));
    execute(KEEPER, create("own", Map.of("amount", 500, "owner", GUEST.id())));
  }

  static ActionCommand create(String id, Map<String, ?> payload) {
    return ActionCommand.of("m.vault.create", id, payload);
  }

  static ActionCommand take(String id, int n) {
    return ActionCommand.of("m.vault.identity.take", id, Map.of("n", n));
  }

  ActionRecord execute(Actor actor, ActionCommand... commands) {
    return docket.call(new ExecuteActions(actor, ActionRequest.of(commands)));
  }

  RecordExplanation explain(Actor actor, String recordId) {
    return docket.call(new ExplainRecord(actor, recordId));
  }

  List<RecordSummary> search(RecordFilter filter) {
    return docket.call(new SearchRecords(AUDITOR, filter, null, 200)).records();
  }

  ReplayReport replay(List<String> recordIds) {
    return docket.call(new ReplayRecords(AUDITOR, recordIds, null));
  }

  long position() {
    return docket.engine().store().read(ReadSnapshot::position);
  }

  /** The bytes of the payloads after a position. */
  long bytesSince(long position) {
    var bytes = new AtomicLong();
    return docket
        .engine()
        .store()
        .read(
            snapshot -> {
              for (long at = position + 1; at <= snapshot.position(); at++) {
                bytes.addAndGet(snapshot.log().at(at).orElseThrow().payload().length);
              }
              return bytes.get();
            });
  }

  @Override
  public void close() {
    docket.close();
  }
}
