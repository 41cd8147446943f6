package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.proof.LogChecker;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.VerifiableReadModel;
import dev.docket.internal.projection.verification.ConsistentSnapshot;
import dev.docket.internal.projection.verification.ProjectionCheck;
import dev.docket.internal.projection.verification.SnapshotCheck;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One verification of a database. The log is checked first, and snapshots and read models are
 * compared with it only if it is intact. Nothing is repaired.
 */
public final class LogVerifier {
  private static final Duration LOCK_TIMEOUT = Duration.ofMinutes(10);
  private static final int MAX_FINDINGS = 100;
  private static final int MAX_TRIES = 3;

  private final ReadStore store;
  private final List<ReadModel<?>> models;
  private final List<AsyncReadModel> asyncModels;
  private final @Nullable EvidenceStore evidence;
  private final ProgressListener progress;
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> compared = new ArrayList<>();
  private long snapshots;
  private long lastPosition;

  /** Where the log ends, and what the head row says of that at the same moment. */
  private record End(long position, Optional<LogHead> row) {}

  public LogVerifier(
      ReadStore store,
      List<ReadModel<?>> models,
      List<AsyncReadModel> asyncModels,
      @Nullable EvidenceStore evidence,
      ProgressListener progress) {
    this.store = store;
    this.models = models;
    this.asyncModels = asyncModels;
    this.evidence = evidence;
    this.progress = progress;
  }

  /** The checkpoint's signature is the caller's to check. */
  public Verification verify(@Nullable Checkpoint checkpoint) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      try (var check = new LogChecker(checkpoint)) {
        long head = store.runJob(job -> new StoredLog(job, evidence).head());
        boolean sound = store.runJob(job -> checkLog(job, check));
        // An erasure meanwhile changes entries and documents that were already passed, or are not
        // yet.
        if (findings.isEmpty()
            || store.runJob(job -> new StoredLog(job, evidence).stepsAfter(head).isEmpty())) {
          if (sound) {
            store.runExclusiveJob(LOCK_TIMEOUT, this::checkProjections);
          }
          return check.result(findings, snapshots, compared);
        }
      }
      findings.clear();
      snapshots = 0;
    }
    throw ErrorCode.OVERLOADED.refusal(
        "Erasures kept changing the log. Verify again when they are done.");
  }

  /** Returns whether there are projections to compare with a sound log. */
  private boolean checkLog(JobConnection jobConnection, LogChecker check) {
    var log = new StoredLog(jobConnection, evidence);
    End end =
        ConsistentSnapshot.of(
            jobConnection,
            () ->
                new End(
                    jobConnection.log().head(),
                    log.has("docket_head") ? LogHead.find(jobConnection.sql()) : Optional.empty()));
    lastPosition = end.position();
    Optional<Finding> broken =
        check
            .firstFinding(() -> checkEntries(jobConnection, log, check, end.position()))
            .map(
                finding ->
                    log.has("docket_block") ? placeInBlock(jobConnection, finding) : finding);
    broken.or(() -> checkHead(jobConnection, end)).ifPresent(findings::add);
    if (broken.isPresent()
        || end.row().filter(row -> row.position() > end.position()).isPresent()) {
      return false;
    }
    if (check.isRemovalUnderWay()) { // Its steps change every other table, and append no event.
      return false;
    }
    if (log.has("docket_block")) {
      Optional<Finding> misleading = new BlockIndexCheck(jobConnection, end.position()).run();
      if (misleading.isPresent()) { // Everything else is read through the indexes.
        findings.add(misleading.get());
        return false;
      }
    }
    if (log.has("docket_snapshot")) {
      checkSnapshots(jobConnection);
    }
    if (!log.has("docket_read_model")) {
      findings.add(
          Finding.of(Kind.TABLE, "There are no projections. Docket fills them when it starts."));
    }
    return log.has("docket_read_model");
  }

  /** A block stores only its last link, so the fault may be in any of its entries. */
  private static Finding placeInBlock(JobConnection jobConnection, Finding finding) {
    if (finding.kind() != Kind.LINK || finding.position() == null) {
      return finding;
    }
    return new BlockTable(jobConnection.sql())
        .holding(finding.position())
        .map(
            block ->
                Finding.at(
                    Kind.LINK,
                    block.firstPosition(),
                    "The links do not follow from here to position %s, where the block ends. An event was altered, moved or put in."
                        .formatted(block.position())))
        .orElse(finding);
  }

  private void checkEntries(
      JobConnection jobConnection, StoredLog log, LogChecker check, long head) {
    long lowest = new EventTable(jobConnection.sql()).lowestPosition();
    if (lowest < 1) {
      throw new LogDamageException(
          Finding.at(Kind.POSITION, lowest, "A log starts at position 1."));
    }
    boolean whole =
        log.forEach(
            head,
            entry -> {
              check.accept(entry, 0).stream()
                  .filter(log::isNew)
                  .forEach(cited -> checkDocument(log, cited, entry.position()));
              if (entry.position() % LogReader.PAGE == 0) {
                pass(0).reached(entry.position(), head);
              }
            });
    if (!whole) {
      throw check.gap();
    }
  }

  private void checkDocument(StoredLog log, EvidenceCitation cited, long position) {
    log.damageTo(cited)
        .ifPresent(
            damage ->
                note(
                    Finding.at(
                        Kind.EVIDENCE,
                        position,
                        "The %s %s %s.".formatted(cited.noun(), cited.sha256(), damage))));
  }

  private static Optional<Finding> checkHead(JobConnection jobConnection, End end) {
    if (end.row().isEmpty()) {
      return Optional.of(
          Finding.of(Kind.HEAD, "The head row is missing. Docket writes it again when it starts."));
    }
    LogHead row = end.row().get();
    if (row.position() != end.position()) {
      return Optional.of(
          Finding.at(
              Kind.HEAD,
              Math.min(row.position(), end.position()) + 1,
              "The log ends at %s, and the head row says %s."
                  .formatted(end.position(), row.position())));
    }
    Optional<LogEntry> last = jobConnection.log().at(end.position());
    return last.filter(
            entry ->
                !Arrays.equals(entry.link(), row.link()) || entry.timeMicros() != row.timeMicros())
        .map(
            entry ->
                Finding.at(
                    Kind.HEAD,
                    entry.position(),
                    "The head row has another link or time than this."));
  }

  private void checkSnapshots(JobConnection jobConnection) {
    var check = new SnapshotCheck(jobConnection.log());
    var table = new SnapshotTable(jobConnection.sql());
    for (List<SnapshotCheck.Stored> page = table.pageAfter("");
        !page.isEmpty();
        page = table.pageAfter(page.get(page.size() - 1).stream())) {
      page.forEach(stored -> check.check(stored).ifPresent(this::note));
      snapshots += page.size();
    }
  }

  private static long reach(JobConnection job, ReadModel<?> model) {
    long head = job.log().head(); // Read first, since the tables may begin to trail meanwhile.
    return model.mayTrail() ? LogHead.findTrail(job.sql()).orElse(head) : head;
  }

  private List<String> checkProjections(JobConnection jobConnection) {
    if (PendingRemoval.in(jobConnection.log()).isPresent()) {
      return compared;
    }
    Program program = new ProgramCache().latest(jobConnection.log());
    List<VerifiableReadModel> verifiable = new ArrayList<>();
    ReadModel.inFormat(models, LogFormat.inForce(jobConnection.log()))
        .forEach(
            model ->
                verifiable.add(
                    VerifiableReadModel.of(
                        model, jobConnection, program, () -> reach(jobConnection, model))));
    // Tables of an older shape are no damage.
    if (StoreVersion.isOlder(jobConnection.sql())) {
      verifiable.removeIf(each -> each.coverage().get().isEmpty());
    }
    ReadModelCatalog catalog = ReadModelCatalog.load(jobConnection.sql(), 0, program);
    verifiable.removeIf(each -> catalog.isFormat1(each.model()));
    var log = new StoredLog(jobConnection, evidence);
    if (log.has("docket_trailing_model")) {
      // One is filled when first asked, and keeps erased values until their erasure is complete.
      asyncModels.stream()
          .map(model -> VerifiableReadModel.ofAsync(model, jobConnection, program))
          .filter(
              each ->
                  each.coverage()
                      .get()
                      .filter(held -> !log.stepsAfter(held.position()).containsValue(false))
                      .isPresent())
          .forEach(verifiable::add);
    }
    for (VerifiableReadModel each : verifiable) {
      new ProjectionCheck(jobConnection, each, program)
          .run(pass(compared.size() + 1))
          .ifPresent(findings::add);
      compared.add(each.model().name());
    }
    return compared;
  }

  /**
   * The chain and each projection are one pass over the log, and share the progress equally. The
   * total is the chain's, since a projection may end before it or after it.
   */
  private ProgressListener pass(int before) {
    ProgressListener share = progress.pass(before, models.size() + asyncModels.size() + 1);
    return (position, ownEnd) -> share.reached(Math.min(position, lastPosition), lastPosition);
  }

  private void note(Finding finding) {
    if (findings.size() < MAX_FINDINGS) {
      findings.add(finding);
    }
  }
}
