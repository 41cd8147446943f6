package dev.docket.internal.action.record;

import static java.util.Objects.requireNonNull;

import dev.docket.action.DryRun;
import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.explanation.ExplanationBuilder;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Marks an attempt whose refusal is stored in outline to save space, and so cannot be replayed. Its
 * seed has the committed commands in full, followed by an outline of the refused one.
 *
 * @param commandCount how many commands the request had
 * @param check the one that failed, with its short values; a fault has none
 */
public record RefusalOutline(
    int commandCount, Explanation.@Nullable Check check, @Nullable DryRun dryRun) {
  private static final int MAX_ITEMS = 16;
  private static final int MAX_FAULTS = 3;
  private static final int MAX_TEXT_LENGTH = 128;

  /**
   * The attempt with its refusal in outline.
   *
   * @param committedReads what the committed commands read
   * @param trace of the refusal, if there is one
   */
  public static Attempt of(
      Attempt whole, RecordedReads committedReads, Trace trace, @Nullable DryRun dryRun) {
    ActionSeed seed = whole.seed();
    ActionJournal journal = whole.journal();
    Problem error = requireNonNull(journal.error());
    Submission request = seed.request();
    boolean committed = !journal.results().isEmpty();
    List<Submission.Command> kept =
        new ArrayList<>(committed ? committedPart(whole).commands() : List.of());
    kept.add(outline(request.commands().get(error.command().orElse(request.first()))));
    Explanation.Check failed = trace.failure().map(RefusalOutline::outline).orElse(null);
    var marker = new RefusalOutline(request.commands().size(), failed, dryRun);
    return new Attempt(
        seed.with(
            request.withCommands(kept),
            committed ? seed.actor() : outline(seed.actor()),
            committed ? seed.ids() : List.of(),
            committedReads),
        journal.withOutcome(journal.status(), outline(error), marker),
        whole.seedPosition(),
        whole.journalPosition());
  }

  /** The seed of a request that ends with the last command that the attempt committed. */
  public static ActionSeed committedSeed(Attempt attempt) {
    ActionSeed seed = attempt.seed();
    return seed.with(committedPart(attempt), seed.actor(), seed.ids(), seed.reads());
  }

  private static Submission committedPart(Attempt attempt) {
    Submission request = attempt.seed().request();
    return request.withCommands(
        request.commands().subList(0, request.first() + attempt.journal().results().size()));
  }

  private static Submission.Command outline(Submission.Command command) {
    return new Submission.Command(
        command.action(),
        command.id(),
        command.ifVersion(),
        shortMembers(command.payload()),
        Map.of());
  }

  private static Actor outline(Actor actor) {
    List<String> roles =
        actor.roles().stream().filter(RefusalOutline::isShort).limit(MAX_ITEMS).toList();
    return new Actor(actor.id(), actor.tenant(), roles, null);
  }

  private static Explanation.Check outline(Trace.CheckResult failure) {
    String id = failure.instance() == null ? null : failure.instance().id();
    return ExplanationBuilder.check(
        failure, failure.expression(), shortMembers(failure.values()), id);
  }

  /** A payload may have a hundred faults, each with its remedy. */
  private static Problem outline(Problem error) {
    JsonNode faults = Json.tree(error.details()).path("fields");
    return faults.size() <= MAX_FAULTS
        ? error
        : error
            .withDetail("fields", faults.valueStream().limit(MAX_FAULTS).toList())
            .withRemedies(error.remedies().stream().limit(MAX_FAULTS).toList());
  }

  private static ObjectNode shortMembers(ObjectNode object) {
    ObjectNode kept = Json.object();
    object
        .propertyStream()
        .filter(member -> isShort(member.getKey()) && member.getValue().isValueNode())
        .filter(member -> isShort(member.getValue().asString()))
        .limit(MAX_ITEMS)
        .forEach(member -> kept.set(member.getKey(), member.getValue()));
    return kept;
  }

  private static boolean isShort(String text) {
    return text.length() <= MAX_TEXT_LENGTH;
  }
}
