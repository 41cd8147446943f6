package dev.docket.internal.assembly;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.HistoryDigest;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Anchor;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.TenantCopier;
import dev.docket.internal.log.TenantCopier.Chunk;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.store.file.UploadTable;
import dev.docket.internal.store.move.ContentCopier;
import dev.docket.internal.store.move.MoveWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One step of a move between its first copy and its arrival. The tenant's writes pause from the
 * departure to the arrival, so it departs only when little is left to copy.
 */
record HandOver(
    Move move, MoveFeature source, MoveStatus inSource, MoveFeature target, MoveStatus inTarget) {

  /** The source's writer reads the entries that are left, of every tenant, to finish the digest. */
  private static final long MAX_POSITIONS_LEFT = 2_000;

  /** Of the tenant's payloads and new uploads. */
  private static final long MAX_BYTES_LEFT = 4 << 20;

  /** Returns false if it could do nothing, because an effect is being attempted. */
  boolean advance(MovePace pace) {
    if (inSource.last() instanceof MoveEvent.Departed departed) {
      LogEntry departure = departure();
      if (copied().history().equals(departed.history())) {
        arrive(departed, departure);
      } else if (copied().upTo() < departure.position()) {
        copy(nextChunk(departure.position()));
      } else {
        throw new IllegalStateException(
            "The copies in "
                + move.to()
                + " are not the events that left "
                + move.from()
                + ". Verify both logs.");
      }
      return true;
    }
    long head = source.store().read(ReadSnapshot::position);
    pace.reached(copied().upTo(), head);
    int limit = ((MoveEvent.Limiting) requireNonNull(inSource.last())).perSecond();
    Chunk chunk = nextChunk(head);
    boolean isClose = chunk.upTo() >= head && head - copied().upTo() <= MAX_POSITIONS_LEFT;
    if (isClose) {
      pace.caughtUp();
    }
    if (isClose && !(inSource.last() instanceof MoveEvent.Draining)) {
      contents().copyUploads();
      source.writer().append(inSource, new MoveEvent.Draining(move, limit));
    } else if (isClose && depart()) {
      return true;
    } else if (!isClose && pace.isOutrun() && MovePace.lower(limit) != limit) {
      source.writer().append(inSource, new MoveEvent.Leaving(move, null, MovePace.lower(limit)));
    } else if (isClose && chunk.copies().isEmpty()) {
      return false;
    }
    copy(chunk);
    return true;
  }

  private MoveEvent.Copied copied() {
    return inTarget.last() instanceof MoveEvent.Copied copied
        ? copied
        : new MoveEvent.Copied(move, 0, HistoryDigest.EMPTY);
  }

  private Chunk nextChunk(long upTo) {
    return source
        .store()
        .read(
            snapshot ->
                copier(snapshot.log())
                    .next(copied().upTo(), snapshot.log().endOfUnit(upTo), copied().history()));
  }

  private void copy(Chunk chunk) {
    contents().copyCited(chunk.copies());
    var end = new MoveEvent.Copied(move, chunk.upTo(), chunk.history());
    target.writer().change(inTarget, turn -> turn.append(chunk.copies(), end));
  }

  /** Returns false if the tenant is not ready to leave. */
  private boolean depart() {
    String tenant = move.tenant();
    if (source
        .store()
        .read(snapshot -> source.effects().isAttempting(new OutboxReader(snapshot), tenant))) {
      return false;
    }
    long uploaded =
        source.store().read(snapshot -> new UploadTable(snapshot.sql()).storedBytes(tenant));
    contents().copyUploads();
    // A firing that is recorded after this is only tried once more in the target.
    Map<String, Instant> firings = source.store().read(source.jobs()::nextFirings);
    Anchor targetEnd =
        target
            .store()
            .read(snapshot -> Anchor.of(snapshot.log().at(snapshot.position()).orElseThrow()));
    source.writer().change(inSource, turn -> departNow(turn, uploaded, targetEnd, firings));
    return !source.status().equals(inSource);
  }

  private void departNow(
      MoveWriter.Turn turn, long uploaded, Anchor targetEnd, Map<String, Instant> firings) {
    LogReader log = turn.live().log();
    long head = log.head();
    long bytes = new UploadTable(turn.live().sql()).storedBytes(move.tenant()) - uploaded;
    turn.live().flush();
    var outbox = new OutboxReader(turn.live().sql(), turn.live().catalog());
    if (head - copied().upTo() > 2 * MAX_POSITIONS_LEFT
        || source.effects().isAttempting(outbox, move.tenant())) {
      return;
    }
    TenantCopier copier = copier(log);
    var rest = new Chunk(List.of(), copied().upTo(), copied().history());
    while (rest.upTo() < head && bytes <= MAX_BYTES_LEFT) {
      rest = copier.next(rest.upTo(), head, rest.history());
      bytes += rest.copies().stream().mapToLong(LogEntry::payloadBytes).sum();
    }
    if (bytes <= MAX_BYTES_LEFT) {
      turn.append(new MoveEvent.Departed(move, rest.history(), targetEnd, firings));
      source.tenants().releaseNow(move.tenant());
    }
  }

  private LogEntry departure() {
    return source
        .store()
        .read(
            snapshot ->
                snapshot.log().stream(MoveEvent.STREAM.encode(), inSource.nextSequence() - 1, 1)
                    .get(0));
  }

  private void arrive(MoveEvent.Departed departed, LogEntry departure) {
    contents().copyUploads();
    contents().copyJobInputs();
    MoveEvent.Arrived arrived =
        source
            .store()
            .read(
                snapshot ->
                    copier(snapshot.log()).arrival(move, departed.history(), Anchor.of(departure)));
    target
        .writer()
        .change(
            inTarget,
            turn -> {
              turn.append(arrived.withMissed(target.jobs().due(departed.firings())), departure);
              target.tenants().takeNow(move.tenant());
            });
  }

  private TenantCopier copier(LogReader log) {
    return new TenantCopier(log, move.tenant(), ProgramCache.deploymentPositions(log));
  }

  private ContentCopier contents() {
    return new ContentCopier(
        move.tenant(),
        source.contents(),
        target.contents(),
        target.writer(),
        inTarget,
        source.hasSharedEvidence());
  }
}
