package dev.docket.jdbc;

import dev.docket.deployment.Program;
import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Citation;
import dev.docket.proof.Damage;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.LogCheck;
import dev.docket.proof.Verification;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Statements;
import dev.docket.readmodel.Store;
import dev.docket.readmodel.Subject;
import dev.docket.readmodel.TrailingModel;
import dev.docket.readmodel.Workshop;
import dev.docket.verifying.ProjectionCheck;
import dev.docket.verifying.SnapshotCheck;
import dev.docket.verifying.StillView;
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
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final int MAX_FINDINGS = 100;
  private static final int SNAPSHOTS_PER_PAGE = 20;

  private final Store store;
  private final List<ReadModel<?>> models;
  private final List<TrailingModel> trailing;
  private final @Nullable EvidenceStore evidence;
  private final Progress progress;
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> compared = new ArrayList<>();
  private long snapshots;

  /** Where the log ends, and what the head row says of that at the same moment. */
  private record End(long position, Optional<Head> row) {}

  public LogVerifier(
      Store store,
      List<ReadModel<?>> models,
      List<TrailingModel> trailing,
      @Nullable EvidenceStore evidence,
      Progress progress) {
    this.store = store;
    this.models = models;
    this.trailing = trailing;
    this.evidence = evidence;
    this.progress = progress;
  }

  /** The checkpoint's signature is the caller's to check. */
  public Verification verify(@Nullable Checkpoint checkpoint) {
    try (var check = new LogCheck(checkpoint)) {
      if (store.work(workshop -> checkLog(workshop, check))) {
        store.workAlone(PATIENCE, this::checkProjections);
      }
      return Verification.of(check, snapshots, compared, findings);
    }
  }

  /** Returns whether there are projections to compare with a sound log. */
  private boolean checkLog(Workshop workshop, LogCheck check) {
    var log = new StoredLog(workshop, evidence);
    End end =
        StillView.of(
            workshop,
            () ->
                new End(
                    workshop.log().head(),
                    log.has("docket_head") ? Head.find(workshop.sql()) : Optional.empty()));
    Optional<Finding> broken = check.judge(() -> follow(workshop, log, check, end.position()));
    broken.or(() -> checkHead(workshop, end)).ifPresent(findings::add);
    if (broken.isPresent()
        || end.row().filter(row -> row.position() > end.position()).isPresent()) {
      return false;
    }
    if (log.has("docket_snapshot")) {
      checkSnapshots(workshop);
    }
    if (!log.has("docket_read_model")) {
      findings.add(
          Finding.of(Kind.TABLE, "There are no projections. Docket fills them when it starts."));
    }
    return log.has("docket_read_model");
  }

  private void follow(Workshop workshop, StoredLog log, LogCheck check, long head) {
    Statements.query(
            workshop.sql(),
            "select position from docket_event where position < 1 order by position limit 1",
            row -> row.getLong(1))
        .forEach(
            position -> {
              throw new Damage(Finding.at(Kind.POSITION, position, "A log starts at position 1."));
            });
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

  private void checkDocument(StoredLog log, Citation cited, long position) {
    Optional<byte[]> content = log.document(cited);
    if (content.filter(cited::matches).isEmpty()) {
      note(
          Finding.at(
              Kind.EVIDENCE,
              position,
              "The document %s %s."
                  .formatted(
                      cited.sha256(),
                      content.isEmpty() ? "is missing" : "does not match its hash")));
    }
  }

  private static Optional<Finding> checkHead(Workshop workshop, End end) {
    if (end.row().isEmpty()) {
      return Optional.of(
          Finding.of(Kind.HEAD, "The head row is missing. Docket writes it again when it starts."));
    }
    Head row = end.row().get();
    if (row.position() != end.position()) {
      return Optional.of(
          Finding.at(
              Kind.HEAD,
              Math.min(row.position(), end.position()) + 1,
              "The log ends at %s, and the head row says %s."
                  .formatted(end.position(), row.position())));
    }
    Optional<LogEntry> last = workshop.log().at(end.position());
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

  private void checkSnapshots(Workshop workshop) {
    var check = new SnapshotCheck(workshop.log());
    for (List<SnapshotCheck.Stored> page = snapshotsAfter(workshop, "");
        !page.isEmpty();
        page = snapshotsAfter(workshop, page.get(page.size() - 1).stream())) {
      page.forEach(stored -> check.check(stored).ifPresent(this::note));
      snapshots += page.size();
    }
  }

  private static List<SnapshotCheck.Stored> snapshotsAfter(Workshop workshop, String stream) {
    return Statements.query(
        workshop.sql(),
        "select stream, sequence, type, revision, payload from docket_snapshot where stream > ? order by stream limit ?",
        row ->
            new SnapshotCheck.Stored(
                row.getString(1), row.getLong(2), row.getString(3), row.getInt(4), row.getBytes(5)),
        stream,
        SNAPSHOTS_PER_PAGE);
  }

  private List<String> checkProjections(Workshop workshop) {
    Program program = new Programs().latest(workshop.log());
    List<Subject> subjects = new ArrayList<>();
    models.forEach(model -> subjects.add(Subject.of(model, workshop, program)));
    if (StoreFormat.isOlder(workshop.sql())) { // Tables of an older shape are no damage.
      subjects.removeIf(subject -> subject.extent().get().isEmpty());
    }
    if (new StoredLog(workshop, evidence).has("docket_trailing_model")) {
      trailing.stream()
          .map(model -> Subject.trailing(model, workshop, program))
          .filter(subject -> subject.extent().get().isPresent()) // It is filled when first asked.
          .forEach(subjects::add);
    }
    for (Subject subject : subjects) {
      new ProjectionCheck(workshop, subject, program)
          .run(pass(compared.size() + 1))
          .ifPresent(findings::add);
      compared.add(subject.model().name());
    }
    return compared;
  }

  /** The chain and each projection are one pass over the log, and share the progress equally. */
  private Progress pass(int before) {
    return progress.pass(before, models.size() + trailing.size() + 1);
  }

  private void note(Finding finding) {
    if (findings.size() < MAX_FINDINGS) {
      findings.add(finding);
    }
  }
}
