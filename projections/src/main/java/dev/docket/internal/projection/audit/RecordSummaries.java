package dev.docket.internal.projection.audit;

import dev.docket.action.ActionResult;
import dev.docket.audit.RecordSummary;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.StoredRecord;
import java.util.List;
import java.util.stream.IntStream;

/** Summarises a stored record for a list. */
final class RecordSummaries {
  private RecordSummaries() {}

  static RecordSummary of(StoredRecord record) {
    ActionSeed seed = record.firstSeed();
    List<Submission.Command> commands = seed.request().commands();
    List<ActionResult> results = record.collect(ActionJournal::results);
    Problem error = record.error();
    return new RecordSummary(
        record.recordId(),
        record.status(),
        record.position(),
        seed.at(),
        seed.actor().id(),
        seed.source(),
        record.correlationId(),
        seed.causationId(),
        IntStream.range(0, Math.min(commands.size(), RecordSummary.MAX_COMMANDS))
            .mapToObj(
                i ->
                    new RecordSummary.Sent(
                        commands.get(i).action(),
                        i < results.size() ? results.get(i).id() : commands.get(i).id()))
            .toList(),
        record.commandCount(),
        record.collect(ActionJournal::evidence).stream().limit(RecordSummary.MAX_COMMANDS).toList(),
        error == null ? null : error.code(),
        error == null ? null : error.token(),
        record.dryRun());
  }
}
