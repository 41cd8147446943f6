package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;

import dev.docket.action.GetOrigins;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.effect.Effect;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.personal.RecordFlow.Part;
import dev.docket.internal.projection.personal.Source.Sent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Redacts one record: all its attempts, its receipt, and the events of the effects that it planned.
 */
final class RecordRedactor {
  private static final JsonNode ERASED_MESSAGE = Json.tree("The message has been erased.");

  private final LogReader log;
  private final Ownership ownership;
  private final EffectLinks links;
  private final Predicate<JsonNode> isKnownValue;
  private final StoredRecord record;
  private final RecordFlow flow;
  private final EventEditor editor = new EventEditor();
  private final Set<String> linkedRecords = new HashSet<>();

  /** The edits that need an attempt decided again, and take out no value. */
  private final List<Runnable> deferred = new ArrayList<>();

  private boolean comparedValues;
  private boolean gainsValues;
  private boolean requestChanged;

  RecordRedactor(
      LogReader log,
      Ownership ownership,
      EffectLinks links,
      Predicate<JsonNode> isKnownValue,
      StoredRecord record) {
    this.log = log;
    this.ownership = ownership;
    this.links = links;
    this.isKnownValue =
        value -> {
          comparedValues = true;
          return isKnownValue.test(value);
        };
    this.record = record;
    flow =
        new RecordFlow(
            record.attempts().stream()
                .map(attempt -> LoggedAttempt.read(log, record.recordId(), attempt))
                .toList(),
            ownership,
            links,
            this.isKnownValue);
    flow.parts().forEach(this::redactAttempt);
    if (requestChanged) {
      redactFingerprints();
    }
    record.collect(ActionJournal::effects).stream()
        .filter(effect -> links.hasAny(effect.effectId()))
        .forEach(this::redactAnswers);
    if (flow.sendingEffect() != null && links.hasAny(flow.sendingEffect())) {
      linkedRecords.add(requireNonNull(record.firstSeed().causationId()));
    }
  }

  Redaction redaction() {
    deferred.forEach(Runnable::run);
    return editor.result(record.recordId());
  }

  /** It tells whether the redaction changes anything, and what it takes out, at far less cost. */
  EventEditor edits() {
    return editor;
  }

  String recordId() {
    return record.recordId();
  }

  /** Whether nothing that is found in other records can change the redaction. */
  boolean standsAlone() {
    return !comparedValues
        && flow.sendingEffect() == null
        && record.collect(ActionJournal::effects).isEmpty();
  }

  /** Whether an instance event takes over values that earlier ones lose. */
  boolean gainsValues() {
    return gainsValues;
  }

  /** The records that share the subject's values with this one, through an effect. */
  Set<String> linkedRecords() {
    return linkedRecords;
  }

  Actor actor() {
    return record.firstSeed().actor();
  }

  /** All that the record read or wrote. */
  Stream<Ownership.Version> versions() {
    return flow.parts().stream().flatMap(part -> part.instances().all());
  }

  /** The instances that the record shows to have held the subject's values. */
  Stream<InstanceStream> holders() {
    return versions()
        .filter(
            version ->
                ownership.owns(version, ownership.marks.subjects(version.instance().entityId())))
        .map(Ownership.Version::instance);
  }

  private void redactAttempt(Part part) {
    Attempt attempt = part.logged().attempt();
    ObjectNode seed = editor.copy(attempt.seedPosition(), attempt.seed());
    var journal = new JournalRedactor(flow, part, links, editor);
    JsonNode commands = seed.at("/request/commands");
    Map<Integer, List<Sent>> sent = flow.sent();
    for (int index = 0; index < commands.size(); index++) {
      SentCommand command = part.commands().get(index);
      JsonNode json = commands.get(index);
      sent.getOrDefault(command.index(), List.of()).stream()
          .map(Sent::path)
          .sorted(Comparator.comparing(JsonPointer::toString))
          .forEach(path -> clearSent(json.path("payload"), path, seed.at("/reads/uploads")));
      json.path("evidence")
          .forEachEntry((name, document) -> journal.redactDocument(command, name, document));
    }
    boolean lostInput = editor.hasChanged(attempt.seedPosition());
    requestChanged |= lostInput;
    var stored = new StoredValueRedactor(ownership, editor);
    Set<Trace.Selection> lost =
        stored.redactReads(seed.path("reads"), attempt.seedPosition(), part.instances());
    part.logged()
        .changes()
        .forEach(event -> gainsValues |= stored.redactChange(event, part.instances()));
    journal.redact();
    journal.redactOutline(commands.path(commands.size() - 1).path("payload"), isKnownValue);
    if (attempt.seed().reads().holders().stream().anyMatch(part.instances()::isSubjects)
        || lostInput
        || editor.hasChanged(attempt.journalPosition())
        || part.logged().changes().stream().anyMatch(event -> editor.hasChanged(event.position()))
        || mayHaveAskedAboutSubject(part)) {
      markErased(seed, attempt.seed().reads());
    } else if (editor.hasChanged(attempt.seedPosition())) {
      Runnable unlessUnused =
          () -> {
            if (!UnusedValues.decideAlikeWithout(part, lost, seed)) {
              markErased(seed, attempt.seed().reads());
            }
          };
      if (attempt.seed().reads().functions().isEmpty()) {
        deferred.add(unlessUnused);
      } else {
        unlessUnused.run();
      }
    }
  }

  private void markErased(ObjectNode seed, RecordedReads reads) {
    seed.put("erased", true);
    removeFunctionAnswers(seed, reads);
    // Any key may have been made from the subject's values, and no replay needs it now.
    seed.at("/reads/holders").forEach(read -> ((ObjectNode) read).put("digest", ""));
  }

  /** A refused command writes nothing, yet a function may have answered with a value for it. */
  private boolean mayHaveAskedAboutSubject(Part part) {
    return !part.logged().attempt().seed().reads().functions().isEmpty()
        && (part.commands().stream().anyMatch(command -> flow.concernsSubject(command.index()))
            || part.instances()
                .all()
                .anyMatch(
                    version ->
                        ownership.isSubject(
                            version.instance().entityId(), version.instance().id())));
  }

  /** A seed does not say which values a call was made from, so none of them stays. */
  private void removeFunctionAnswers(ObjectNode seed, RecordedReads reads) {
    for (RecordedReads.FunctionAnswer given : reads.functions()) {
      Stream.ofNullable(given.answer())
          .forEach(answer -> editor.note("function/" + given.binding(), answer));
      ((ObjectNode) seed.get("reads")).remove("functions");
    }
  }

  private void clearSent(JsonNode payload, JsonPointer path, JsonNode uploads) {
    JsonNode value = payload.at(path);
    if (value.isMissingNode() || value.isNull()) {
      return;
    }
    editor.note("input" + path, value);
    value.stringValueOpt().ifPresent(handle -> editor.remove(uploads, handle, "upload" + path));
    JsonNode parent = payload.at(path.head());
    if (parent instanceof ArrayNode items) {
      items.setNull(path.last().getMatchingIndex());
    } else {
      ((ObjectNode) parent).putNull(path.last().getMatchingProperty());
    }
  }

  /** The receipt has a digest of the request, and a load names its file by a digest of the rows. */
  private void redactFingerprints() {
    for (LogEntry entry :
        log.wholeStream(StoredRecord.stream(tenant(), record.recordId()).encode())) {
      Object payload = LogFormat.CODEC.decode(entry).payload();
      if (payload instanceof ActionReceipt) {
        editor.copy(entry.position(), payload).put("fingerprint", ActionReceipt.ERASED);
      } else if (payload instanceof ActionSeed seed && GetOrigins.LOAD.equals(seed.source())) {
        editor.copy(entry.position(), payload).remove("causationId");
      }
    }
  }

  /** A result or a failure's message may repeat what was sent. */
  private void redactAnswers(Decision.PlannedEffect effect) {
    String place = "effect/" + effect.name();
    log.entries(StreamId.of(Effect.KIND, tenant(), effect.effectId()).encode(), 1)
        .forEach(
            entry -> {
              ObjectNode json =
                  editor.copy(entry.position(), LogFormat.CODEC.decode(entry).payload());
              editor.remove(json, "result", place + "/result");
              editor.remove(json, "completed", place + "/completed");
              editor.replace(json.path("failure"), "message", ERASED_MESSAGE, place + "/failure");
              editor.replace(
                  json.path("unreadable"), "message", ERASED_MESSAGE, place + "/failure");
              if (editor.hasChanged(entry.position())) {
                editor.addEffect(effect.effectId());
              }
              json.path("sent").stringValueOpt().ifPresent(linkedRecords::add);
            });
  }

  private String tenant() {
    return record.firstSeed().actor().tenant();
  }
}
