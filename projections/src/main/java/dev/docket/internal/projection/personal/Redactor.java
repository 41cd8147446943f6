package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.audit.GetSubject;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.audit.RecordMentions;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds every event that holds one subject's personal values, and makes its redacted copy. The cost
 * follows the records of the subject and of the instances that have held its values.
 */
public final class Redactor {
  private static final Pattern NUMBER = Pattern.compile("[-+0-9.]{0,6}");

  private static final int MAX_SETTLED = 1_000;

  private final LogReader log;
  private final Program today;
  private final RecordMentions mentions;
  private final InstanceStream subject;
  private final Ownership ownership;
  private final EffectLinks links = new EffectLinks();
  private final Set<InstanceStream> holders = new LinkedHashSet<>();

  /** The holders, and the instances whose {@link RefRoutes routes} lead to one. */
  private final Set<InstanceStream> searched = new HashSet<>();

  /** For an instance that is not searched yet, those whose routes have named it. */
  private final Map<InstanceStream, Set<InstanceStream>> referrers = new HashMap<>();

  private final Set<String> actors = new HashSet<>();
  private final Set<String> knownTexts = new HashSet<>();
  private final Set<Long> seen = new HashSet<>();
  private final NavigableSet<Long> pending = new TreeSet<>();

  /** Where there is something to redact. Each is a record's first seed, or a migration's values. */
  private final NavigableSet<Long> found = new TreeSet<>();

  /** Those that must be redacted before the others. */
  private final Set<Long> first = new TreeSet<>();

  /** By position, some of what the search found and nothing later can change. */
  private final Cache<Long, GetSubject.Mention> settled =
      Caffeine.newBuilder().maximumSize(MAX_SETTLED).softValues().executor(Runnable::run).build();

  /** Searches the log. {@code state} is the tenant's instances as they are now. */
  public Redactor(
      LogReader log,
      LongFunction<Program> programs,
      Program today,
      State state,
      RecordMentions mentions,
      InstanceStream subject) {
    this.log = log;
    this.today = today;
    this.mentions = mentions;
    this.subject = subject;
    ownership = new Ownership(new MarkHistory(programs, today), log, mentions, subject);
    addHolder(subject);
    addActor(subject.id());
    addMigratedReferrers(state);
    search();
    // These are recognised by values that the others hold, so a search after a kill needs those.
    Set<Long> attributed = Set.copyOf(found);
    pending.addAll(
        mentions.refusalsWith(
            subject.tenant(),
            Stream.concat(knownTexts.stream(), searched.stream().map(InstanceStream::id))));
    search();
    found.stream().filter(position -> !attributed.contains(position)).forEach(first::add);
  }

  /**
   * Gives each redaction in turn. If only some are stored, whole and in this order, a new redactor
   * finds the rest.
   */
  public void forEach(Consumer<Redaction> action) {
    Stream.concat(first.stream(), found.stream().filter(position -> !first.contains(position)))
        .map(this::redact)
        .filter(redaction -> !redaction.payloads().isEmpty())
        .forEach(action);
  }

  /** The ids of the effects that an attempt would lose, were it the next in the log. */
  Set<String> effectsOf(LoggedAttempt unsaved) {
    var flow = new RecordFlow(List.of(unsaved), ownership, links, value -> false);
    var editor = new EventEditor();
    new JournalRedactor(flow, flow.parts().get(0), links, editor).redact();
    return editor.result(null).effects();
  }

  /** The subject, and each instance that has ever held its values. */
  Set<InstanceStream> holders() {
    return holders;
  }

  NavigableSet<Long> positions() {
    return found;
  }

  Ownership ownership() {
    return ownership;
  }

  /** What a redaction would take out. */
  GetSubject.Mention mention(long position) {
    return settled.get(
        position,
        unsettled -> {
          LogEntry entry = log.at(position).orElseThrow();
          return isMigration(entry)
              ? new GetSubject.Mention(
                  null, position, entry.time(), redactMigration(entry).values())
              : mention(entry, redactRecord(entry));
        });
  }

  private static GetSubject.Mention mention(LogEntry seed, RecordRedactor record) {
    return new GetSubject.Mention(
        record.recordId(), seed.position(), seed.time(), record.edits().values());
  }

  private Redaction redact(long position) {
    LogEntry entry = log.at(position).orElseThrow();
    return isMigration(entry)
        ? redactMigration(entry).result(null)
        : redactRecord(entry).redaction();
  }

  private void search() {
    while (!pending.isEmpty()) {
      long position = requireNonNull(pending.pollFirst());
      seen.add(position);
      LogEntry entry = log.at(position).orElseThrow();
      EventEditor edits = isMigration(entry) ? redactMigration(entry) : searchRecord(entry);
      if (edits.hasChanges()) {
        found.add(position);
      }
      edits.values().stream()
          .map(value -> Json.tree(value.value()))
          .flatMap(value -> text(value).stream())
          .forEach(knownTexts::add);
    }
  }

  private EventEditor searchRecord(LogEntry entry) {
    int known = links.size();
    RecordRedactor record = redactRecord(entry);
    record.holders().forEach(this::addHolder);
    record.versions().forEach(this::addRoutes);
    if (Json.tree(record.actor())
        .path("attrs")
        .valueStream()
        .anyMatch(value -> subject.id().equals(value.stringValue(null)))) {
      addActor(record.actor().id());
    }
    if (record.gainsValues()) {
      first.add(entry.position());
    }
    if (links.size() > known) {
      for (String linked : record.linkedRecords()) {
        log.stream(StoredRecord.stream(subject.tenant(), linked).encode(), 0, 1)
            .forEach(seed -> pending.add(seed.position()));
      }
    }
    if (record.standsAlone()) {
      settled.put(entry.position(), mention(entry, record));
    }
    return record.edits();
  }

  private void addHolder(InstanceStream holder) {
    holders.add(holder);
    addSearched(holder);
  }

  private void addSearched(InstanceStream instance) {
    var next = new ArrayDeque<>(List.of(instance));
    while (!next.isEmpty()) {
      InstanceStream each = next.remove();
      if (searched.add(each)) {
        addPending(mentions.positions(each));
        next.addAll(requireNonNullElse(referrers.remove(each), Set.of()));
      }
    }
  }

  private void addRoutes(Ownership.Version version) {
    for (int ref : ownership.marks.routes.from(version.instance().entityId())) {
      String id = ownership.marks.named(ref, version.values());
      if (id != null) {
        InstanceStream target = ownership.instance(ownership.marks.target(ref), id);
        if (searched.contains(target)) {
          addSearched(version.instance());
        } else {
          referrers.computeIfAbsent(target, key -> new HashSet<>()).add(version.instance());
        }
      }
    }
  }

  private void addActor(String id) {
    if (ownership.marks.routes.startAtActor() && actors.add(id)) {
      addPending(mentions.sentBy(subject.tenant(), id));
    }
  }

  private void addPending(List<Long> positions) {
    positions.stream().filter(position -> !seen.contains(position)).forEach(pending::add);
  }

  /** No record names the subject for a ref that a migration set. */
  private void addMigratedReferrers(State state) {
    for (Entity entity : today.blueprint().entities().values()) {
      EntityCodec codec = today.codec(entity);
      for (int ref : ownership.marks.subjects(codec.id())) {
        if (ownership.marks.wasMigrated(ref) && ownership.marks.target(ref) == subject.entityId()) {
          codec
              .field(ref)
              .ifPresent(
                  field ->
                      state
                          .referring(entity, field, subject.id(), Integer.MAX_VALUE)
                          .forEach(row -> addHolder(ownership.instance(codec.id(), row.id()))));
        }
      }
    }
  }

  private static boolean isMigration(LogEntry entry) {
    return entry.type().equals(LogFormat.CODEC.nameOf(MigratedValues.class).value());
  }

  private EventEditor redactMigration(LogEntry entry) {
    var editor = new EventEditor();
    new StoredValueRedactor(ownership, editor)
        .redactMigration(LogFormat.CODEC.decode(entry), today);
    return editor;
  }

  private RecordRedactor redactRecord(LogEntry seed) {

    return new RecordRedactor(
        log,
        ownership,
        links,
        value -> text(value).filter(knownTexts::contains).isPresent(),
        StoredRecord.read(log, seed));
  }

  /** A value as it is compared, unless it is too common to tell anyone by. */
  private static Optional<String> text(JsonNode value) {
    return value
        .stringValueOpt()
        .map(text -> CaseFolding.fold(text.strip()))
        .filter(NUMBER.asMatchPredicate().negate());
  }
}
