package dev.docket.internal.store.erasure;

import dev.docket.internal.action.execution.Uploads;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.personal.Redaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Whole records' redactions that commit together, with all that follows from them. It is filled
 * outside the writer, under the rebuild lock, which keeps any other erasure from the same entries.
 */
final class PreparedStep {
  private static final int MAX_RECORDS = 100;
  private static final int MAX_DOCUMENTS = 20;
  private static final long MAX_BYTES = 1 << 20;

  private final String tenant;
  private final LogReader log;
  private final ProgramCache programs;
  private final NavigableMap<Long, LogEntry> copies = new TreeMap<>();
  private final Map<InstanceStream, ClearedRanges> instances = new LinkedHashMap<>();
  private final Set<String> effects = new TreeSet<>();
  private final List<Reindexed> reindexed = new ArrayList<>();

  /** By document, the positions of the records that cite it no more. */
  private final Map<String, Set<Long>> uncited = new HashMap<>();

  /** What the copies cite. One may have gained a file, which the index does not know yet. */
  private final Set<String> stillCited = new HashSet<>();

  /** The digests of the uploads that seeds lose, by their handles. */
  private final Map<String, String> uploads = new HashMap<>();

  /**
   * The texts that requests lose, by sender. One may be a handle that a refusal never looked up.
   */
  private final Map<Uploads.Owner, Set<String>> lostTexts = new HashMap<>();

  private int records;
  private long bytes;

  /** The events of a record whose redaction changes its terms in the record index. */
  record Reindexed(List<LoggedEvent> before, List<LoggedEvent> after) {}

  PreparedStep(String tenant, LogReader log, ProgramCache programs) {
    this.tenant = tenant;
    this.log = log;
    this.programs = programs;
  }

  void add(Redaction redaction) {
    redaction.payloads().forEach(this::addCopy);
    effects.addAll(redaction.effects());
    if (redaction.recordId() != null) {
      addRecord(
          StoredRecord.read(log, tenant, redaction.recordId()).orElseThrow(), redaction.payloads());
    }
    records++;
  }

  boolean isEmpty() {
    return copies.isEmpty();
  }

  boolean isFull() {
    return records >= MAX_RECORDS || bytes >= MAX_BYTES || uncited.size() >= MAX_DOCUMENTS;
  }

  List<LogEntry> copies() {
    return List.copyOf(copies.values());
  }

  Set<String> effects() {
    return effects;
  }

  List<Reindexed> reindexed() {
    return reindexed;
  }

  Map<String, Set<Long>> uncited() {
    return uncited;
  }

  Set<String> stillCited() {
    return stillCited;
  }

  Map<String, String> uploads() {
    return uploads;
  }

  Map<Uploads.Owner, Set<String>> lostTexts() {
    return lostTexts;
  }

  /** The step's event, given the log as it now stands. */
  ErasureEvent.Step event(String record, LogReader present) {
    SortedMap<Long, String> digests = new TreeMap<>();
    copies.forEach(
        (position, copy) -> digests.put(position, HexFormat.of().formatHex(copy.payloadDigest())));
    return new ErasureEvent.Step(
        record,
        digests,
        instances.values().stream().flatMap(ranges -> ranges.in(present).stream()).toList());
  }

  private void addCopy(long position, Object payload) {
    LogEntry entry = log.at(position).orElseThrow();
    if (!entry.tenant().equals(tenant)) {
      throw new IllegalStateException("The event at position " + position + " is another tenant's");
    }
    LoggedEvent original = LogFormat.CODEC.decode(entry);
    // The copy gets a new salt. It may hold other subjects' values, and its digest stays for ever.
    byte[] copy = LogFormat.CODEC.encodePayload(payload);
    LogEntry stored =
        position < log.arrival() ? log.chain().lastCopyUpTo(tenant, position).orElseThrow() : entry;
    copies.put(position, stored.redactedTo(copy));
    bytes += entry.payloadBytes();
    if (payload instanceof InstanceEvent change) {
      ranges(InstanceStream.of(original.stream())).add(original, change);
    } else if (original.payload() instanceof ActionSeed seed) {
      Set<String> lost = sentTexts(seed);
      lost.removeAll(sentTexts((ActionSeed) payload));
      lostTexts
          .computeIfAbsent(Uploads.Owner.of(seed.actor(), seed.source()), owner -> new HashSet<>())
          .addAll(lost);
      Map<String, FileValue> kept = ((ActionSeed) payload).reads().uploads();
      seed.reads()
          .uploads()
          .forEach(
              (handle, file) -> {
                if (!kept.containsKey(handle)) {
                  uploads.put(handle, file.sha256());
                }
              });
    } else if (original.payload() instanceof MigratedValues migrated) {
      var redacted = (MigratedValues) payload;
      migrated
          .values()
          .keySet()
          .forEach(
              id ->
                  ranges(new InstanceStream(tenant, migrated.entity(), id))
                      .add(position, migrated, redacted));
    }
  }

  private void addRecord(StoredRecord record, Map<Long, Object> payloads) {
    List<LoggedEvent> before = new ArrayList<>();
    for (Attempt attempt : record.attempts()) {
      log.forEach(
          attempt.seedPosition() - 1,
          attempt.journalPosition(),
          Set.of(),
          entry -> before.add(LogFormat.CODEC.decode(entry)));
    }
    List<LoggedEvent> after =
        before.stream()
            .map(event -> with(event, payloads.getOrDefault(event.position(), event.payload())))
            .toList();
    if (RecordMentions.differ(before, after, generation -> programs.generation(log, generation))) {
      reindexed.add(new Reindexed(before, after));
      Set<String> kept = cited(after);
      stillCited.addAll(kept);
      cited(before).stream()
          .filter(sha256 -> !kept.contains(sha256))
          .forEach(
              sha256 ->
                  uncited
                      .computeIfAbsent(sha256, first -> new HashSet<>())
                      .add(before.get(0).position()));
    }
  }

  private ClearedRanges ranges(InstanceStream instance) {
    return instances.computeIfAbsent(instance, ClearedRanges::new);
  }

  private static Set<String> sentTexts(ActionSeed seed) {
    Set<String> texts = new HashSet<>();
    seed.request().commands().forEach(command -> addTexts(command.payload(), texts));
    return texts;
  }

  private static void addTexts(JsonNode value, Set<String> texts) {
    value.stringValueOpt().ifPresent(texts::add);
    value.forEach(item -> addTexts(item, texts));
  }

  private static Set<String> cited(List<LoggedEvent> events) {
    return events.stream()
        .flatMap(event -> EvidenceCitation.in(event).stream())
        .map(EvidenceCitation::sha256)
        .collect(Collectors.toSet());
  }

  private static LoggedEvent with(LoggedEvent event, Object payload) {
    return new LoggedEvent(
        event.position(),
        event.stream(),
        event.sequence(),
        event.time(),
        event.metadata(),
        payload);
  }
}
