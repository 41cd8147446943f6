package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.RefusalOutline;
import dev.docket.internal.action.record.SeedReplay;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.deployment.Program;
import dev.docket.port.EvidenceStore;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Runs the decision function for a request that is being executed, and builds its seed and journal.
 * It also does what must succeed before any event is applied: it stores the evidence, and charges a
 * refusal to the actor's quota. Only the writer's thread uses it.
 */
public final class RequestDecider {
  private final ExecutionView view;
  private final ExternalChecks externalChecks;
  private final EvidenceStore evidence;
  private final RefusalQuota refusals = new RefusalQuota(System::nanoTime);

  public RequestDecider(ExecutionView view, ExternalChecks externalChecks, EvidenceStore evidence) {
    this.view = view;
    this.externalChecks = externalChecks;
    this.evidence = evidence;
  }

  /**
   * Decides the commands from index {@code first} on. Throws {@code OVERLOADED} if the request is
   * refused and the actor's quota has no room to record that.
   */
  DecidedRequest decide(PreparedRequest request, int first, Instant now) {
    Program program = view.program();
    Submission submission = request.submission(first);
    var recorder = new SeedRecorder(view, externalChecks, request);
    Decision decision = storeEvidence(request, recorder.decide(submission, now, Trace.OFF));
    RecordedReads reads =
        decision.status() == Status.FAILED ? RecordedReads.NONE : recorder.reads();
    ActionSeed seed =
        ActionSeed.of(
                submission, request.actor(), now, program, request.request(), recorder.ids(), reads)
            .under(recorder.language());
    var attempt = new Attempt(seed, ActionJournal.of(decision), 0, 0);
    Attempt stored =
        decision.error() == null
            ? attempt
            : refusals.fit(attempt, program.blueprint().roles(), () -> outline(request, attempt));
    markUsed(request.actor().tenant(), reads.uploads(), decision);
    return new DecidedRequest(request, program, decision, attempt, stored);
  }

  /** An upload that the decision only looked at stays unused, and its bytes expire with it. */
  private void markUsed(String tenant, Map<String, FileValue> uploads, Decision decision) {
    if (uploads.isEmpty()) {
      return;
    }
    Set<String> cited = new HashSet<>();
    decision.effects().forEach(effect -> cited.addAll(effect.files()));
    for (Decision.Change change : decision.changes()) {
      for (Object value : change.after().values()) {
        if (value instanceof FileValue file) {
          cited.add(file.sha256());
        }
      }
    }
    view.uploads()
        .markUsed(
            tenant,
            uploads.entrySet().stream()
                .filter(upload -> cited.contains(upload.getValue().sha256()))
                .map(Map.Entry::getKey)
                .toList());
  }

  /** Returns a failed decision if the store cannot take the documents. */
  private Decision storeEvidence(PreparedRequest request, Decision decision) {
    if (decision.evidence().isEmpty()) {
      return decision;
    }
    Map<String, byte[]> cited = new LinkedHashMap<>();
    for (ActionRecord.Evidence document : decision.evidence()) {
      cited.put(document.sha256(), requireNonNull(request.documents().get(document.sha256())));
    }
    try {
      evidence.putAll(request.actor().tenant(), cited);
      return decision;
    } catch (RefusedException unavailable) {
      return Decision.failed(unavailable.problem());
    }
  }

  /**
   * Replays the seed to learn the failed check's values, unless there is no check or the replay
   * would spend a whole step budget again. Then replays only the committed commands, to learn which
   * of the reads and answers must be kept.
   */
  private Attempt outline(PreparedRequest request, Attempt refused) {
    Program program = view.program();
    RecordedReads reads = refused.seed().reads();
    var trace = new Trace();
    if (refused.journal().canReplay()
        && !requireNonNull(refused.journal().error()).is(ErrorCode.BUDGET_EXCEEDED)) {
      SeedReplay.decide(program.blueprint(), refused.seed(), new SeedState(program, reads), trace);
    }
    if (refused.journal().results().isEmpty()) {
      return RefusalOutline.of(refused, RecordedReads.NONE, trace, null);
    }
    ActionSeed committed = RefusalOutline.committedSeed(refused);
    var recorder = new SeedRecorder(view, SeedReplay.checksOf(committed), request);
    SeedReplay.decide(program.blueprint(), committed, recorder, recorder, Trace.OFF);
    return RefusalOutline.of(refused, recorder.reads(), trace, null);
  }
}
