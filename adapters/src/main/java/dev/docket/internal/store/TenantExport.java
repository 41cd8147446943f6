package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.bulk.ScheduleFirings;
import dev.docket.internal.deployment.DeploymentSeed;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.HistoryDigest;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.TenantCopier;
import dev.docket.internal.log.proof.ExportWriter;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Writes one tenant as a log of its own: what an empty log with the same programs would hold once
 * the tenant had moved into it. The arrival names the last link of the log that was read.
 */
final class TenantExport {
  private static final Set<String> FIRINGS =
      LogFormat.CODEC.namesOf(List.of(ScheduleFirings.Fired.class));

  private final JobConnection job;
  private final LogReader log;
  private final StoredLog stored;
  private final MoveEvent.Move move;
  private final ExportWriter export;
  private final Map<StreamId, Long> lengths = new HashMap<>();
  private LogHead head = LogHead.ORIGIN;

  TenantExport(JobConnection job, StoredLog stored, String tenant, OutputStream out) {
    this.job = job;
    this.stored = stored;
    log = job.log();
    move = MoveEvent.Move.exportOf(tenant);
    export = new ExportWriter(out, StoreVersion.inHead(job.sql()), tenant);
  }

  /** Nothing reaches the stream unless the log has events of the tenant. */
  void write(long upTo) {
    List<Long> journals =
        ProgramCache.deploymentPositions(log).stream().filter(journal -> journal <= upTo).toList();
    var copier = new TenantCopier(log, move.tenant(), journals);
    TenantCopier.Chunk chunk = next(copier, 0, upTo, HistoryDigest.EMPTY);
    if (chunk.copies().isEmpty()) {
      throw ErrorCode.NOT_FOUND.refusal(
          "The log has no events of the tenant " + Json.text(move.tenant()) + ".");
    }
    LogEntry last = log.at(upTo).orElseThrow();
    journals.forEach(this::writeDeployment);
    writeLastFirings(upTo, last.time());
    append(MoveEvent.STREAM, new MoveEvent.Arriving(move), last.time(), 0);
    for (; !chunk.copies().isEmpty(); chunk = next(copier, chunk.upTo(), upTo, chunk.history())) {
      writeCopies(chunk, last);
    }
    MoveEvent.Arrived arrived = copier.arrival(move, chunk.history(), MoveEvent.Anchor.of(last));
    append(
        Math.max(upTo, head.position()) + 1,
        MoveEvent.arrivals(move.tenant()),
        arrived,
        last.time(),
        0);
    append(MoveEvent.STREAM, new MoveEvent.Ended(move), last.time(), 0);
    stored.requireNoStepAfter(upTo, move.tenant()::equals);
    export.end();
  }

  /** Passes over the parts of the log that have nothing of the tenant's. */
  private TenantCopier.Chunk next(
      TenantCopier copier, long after, long upTo, HistoryDigest history) {
    var chunk = new TenantCopier.Chunk(List.of(), after, history);
    while (chunk.copies().isEmpty() && chunk.upTo() < upTo) {
      chunk = copier.next(chunk.upTo(), upTo, history);
      job.commit(); // A slow reader must not hold a transaction open.
    }
    return chunk;
  }

  /** A deployer of another tenant is left out, and so is the receipt with the deployer's key. */
  private void writeDeployment(long position) {
    LoggedEvent journal = LogFormat.CODEC.decode(log.at(position).orElseThrow());
    var seed =
        (DeploymentSeed) LogFormat.CODEC.decode(log.at(position - 1).orElseThrow()).payload();
    Actor actor =
        seed.actor().tenant().equals(move.tenant()) ? seed.actor() : Actor.system(move.tenant());
    append(
        journal.stream(),
        new DeploymentSeed(actor, seed.at(), seed.revision(), seed.fromFile()),
        journal.time(),
        1);
    append(journal.stream(), journal.payload(), journal.time(), 0);
  }

  /** Without them, a store that imports the tenant would repeat each schedule's last firing. */
  private void writeLastFirings(long upTo, Instant time) {
    Map<String, LogEntry> firings = new TreeMap<>();
    log.forEach(log.endOfFormat1(), upTo, FIRINGS, entry -> firings.put(entry.stream(), entry));
    firings.values().stream()
        .map(LogFormat.CODEC::decode)
        .forEach(fired -> append(fired.stream(), fired.payload(), time, 0));
  }

  private void writeCopies(TenantCopier.Chunk chunk, LogEntry last) {
    int left = chunk.copies().size();
    for (LogEntry copy : chunk.copies()) {
      write(copy.placedAt(head.position() + 1, last.timeMicros(), left--).chainedTo(head.link()));
    }
    append(
        MoveEvent.STREAM,
        new MoveEvent.Copied(move, chunk.upTo(), chunk.history()),
        last.time(),
        0);
  }

  private void append(StreamId stream, Object event, Instant time, int left) {
    append(head.position() + 1, stream, event, time, left);
  }

  private void append(long position, StreamId stream, Object event, Instant time, int left) {
    long sequence = lengths.merge(stream, 1L, Long::sum) - 1;
    write(
        LogFormat.CODEC.encode(
            new LoggedEvent(position, stream, sequence, time, new EventMetadata(left, null), event),
            head.link()));
  }

  private void write(LogEntry entry) {
    stored.export(entry, export);
    head = head.after(entry);
  }
}
