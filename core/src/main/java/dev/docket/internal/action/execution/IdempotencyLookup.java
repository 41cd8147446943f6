package dev.docket.internal.action.execution;

import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Looks up the record that a request's idempotency key already belongs to. Execute and preflight
 * share it.
 */
final class IdempotencyLookup {
  /** A retry is compared in the names of so many programs at most, since each may need linking. */
  private static final int RECENT_GENERATIONS = 8;

  private IdempotencyLookup() {}

  /**
   * The record that a key belongs to.
   *
   * @param request the retry, in the names of the program in force
   */
  record Retry(StoredRecord record, PreparedRequest request) {}

  /** Throws {@code IDEMPOTENCY_REUSE} if the key's record had other commands. */
  static Optional<Retry> find(ExecutionView view, PreparedRequest request) {
    return request
        .receiptKey()
        .or(() -> request.sharedReceiptKey(view.program()))
        .flatMap(key -> view.receipts().find(key))
        .map(receipt -> requireOwn(retryOf((ActionReceipt) receipt, view, request)));
  }

  /** A shared key does not show one actor's record to another. */
  private static Retry requireOwn(Retry retry) {
    if (retry.record().firstSeed().actor().id().equals(retry.request().actor().id())) {
      return retry;
    }
    throw new RefusedException(
        ErrorCode.IDEMPOTENCY_REUSE
            .problem("Another actor has executed this request.")
            .withDetail("sameRequest", true));
  }

  /** The retry may use the names of the record's own program, or of one that has followed it. */
  private static Retry retryOf(ActionReceipt receipt, ExecutionView view, PreparedRequest request) {
    StoredRecord record =
        StoredRecord.read(view.log(), request.actor().tenant(), receipt.record()).orElseThrow();
    long first = record.firstSeed().generation();
    long current = view.program().generation();
    if (matches(receipt, request.commands(), record)) {
      return new Retry(record, inForce(view, first, request, record));
    }
    for (long named = current; named > Math.max(first, current - RECENT_GENERATIONS); named--) {
      var back = new Renames(view.program(named), view.program(first));
      if (matches(receipt, request.translate(back).commands(), record)) {
        return new Retry(record, inForce(view, named, request, record));
      }
    }
    receipt.requireFingerprint(request.fingerprint());
    return new Retry(record, request);
  }

  /** Only a request that may resume its record is decided again, and so needs today's names. */
  private static PreparedRequest inForce(
      ExecutionView view, long generation, PreparedRequest request, StoredRecord record) {
    return record.status() == Status.PARTIAL
        ? request.translate(new Renames(view.program(generation), view.program()))
        : request;
  }

  private static boolean matches(
      ActionReceipt receipt, List<Submission.Command> commands, StoredRecord record) {
    return receipt.fingerprint().equals(ActionReceipt.ERASED)
        ? matchesRedacted(commands, record)
        : receipt.fingerprint().equals(PreparedRequest.fingerprint(commands));
  }

  /** Whether the request agrees with all that an erasure left of the record's commands. */
  private static boolean matchesRedacted(List<Submission.Command> commands, StoredRecord record) {
    Attempt first = record.attempts().get(0);
    List<Submission.Command> kept = first.seed().request().commands();
    return record.commandCount() == commands.size()
        && IntStream.range(0, kept.size() - (first.journal().abridged() == null ? 0 : 1))
            .allMatch(
                index ->
                    matchesRedacted(Json.tree(commands.get(index)), Json.tree(kept.get(index))));
  }

  private static boolean matchesRedacted(JsonNode sent, JsonNode kept) {
    if (kept.isNull() || "".equals(kept.path("sha256").stringValue(null))) {
      return true;
    }
    if (!kept.isContainer()) {
      return CanonicalJson.text(sent).equals(CanonicalJson.text(kept));
    }
    return sent.size() == kept.size()
        && (kept.isArray()
            ? IntStream.range(0, kept.size())
                .allMatch(
                    index -> sent.has(index) && matchesRedacted(sent.get(index), kept.get(index)))
            : kept.propertyNames().stream()
                .allMatch(
                    name -> sent.has(name) && matchesRedacted(sent.get(name), kept.get(name))));
  }

  /** Whether the request resumes the record. If not, the record is the request's answer. */
  static boolean resumes(PreparedRequest request, StoredRecord record) {
    if (!request.request().resume() || record.status() != Status.PARTIAL) {
      return false;
    }
    // Another attempt would store the whole request again, with the values that were erased.
    if (record.attempts().stream().anyMatch(attempt -> attempt.seed().erased())) {
      throw ErrorCode.INVALID_TRANSITION.refusal(
          "Personal values of this record have been erased, so it cannot be resumed. Send the remaining commands under a new key.");
    }
    if (record.attempts().size() >= Action.MAX_ATTEMPTS) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          "A record takes "
              + Action.MAX_ATTEMPTS
              + " attempts. Send the remaining commands under a new key.");
    }
    return true;
  }
}
