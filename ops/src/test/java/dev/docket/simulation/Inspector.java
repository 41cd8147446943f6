package dev.docket.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.LogAssembly;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Verification;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.HistoryViolation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks at the logs through a node, between histories. */
record Inspector(DocketAssembly docket) {
  /** By log, the entries after the given positions. */
  Map<String, List<Entry>> readLogs(Map<String, Long> after) {
    Map<String, List<Entry>> logs = new LinkedHashMap<>();
    List<LogAssembly> all = new ArrayList<>(docket.logs().all());
    Collections.reverse(all); // A deployment that is under way reaches main first.
    for (LogAssembly log : all) {
      long from = after.getOrDefault(log.name(), 0L);
      logs.put(log.name(), log.engine().store().read(snapshot -> entries(snapshot, from)));
    }
    return logs;
  }

  /** Docket's own checks cover what the model does not: the chain, snapshots and every table. */
  void audit(List<String> tenants) {
    Verification verification = docket.call(VerifyLog.by(SimulatedNode.ADMIN));
    if (!verification.ok()) {
      throw new HistoryViolation("The log does not verify", verification.findings());
    }
    for (String tenant : tenants) {
      ReplayReport replay =
          docket.call(ReplayRecords.all(Actor.of("auditor", tenant, Roles.AUDITOR)));
      if (!replay.agrees()) {
        throw new HistoryViolation("A replay differs", replay);
      }
    }
  }

  private static List<Entry> entries(ReadSnapshot snapshot, long after) {
    List<Entry> entries = new ArrayList<>();
    for (long read = after; read < snapshot.position(); ) {
      for (LogEntry entry : snapshot.log().storedPage(read, snapshot.position(), Set.of())) {
        entries.add(
            new Entry(
                entry.position(),
                entry.stream(),
                entry.type(),
                entry.tenant(),
                new String(entry.metadata(), UTF_8),
                new String(entry.payload(), UTF_8),
                HexFormat.of().formatHex(entry.link())));
        read = entry.position();
      }
    }
    return entries;
  }
}
