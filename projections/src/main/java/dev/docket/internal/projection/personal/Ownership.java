package dev.docket.internal.projection.personal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.audit.RecordMentions;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says whether the values that an instance held at some time belong to one subject. */
final class Ownership {
  private static final int CACHED_REFS = 10_000;

  final MarkHistory marks;
  private final LogReader log;
  private final RecordMentions mentions;
  private final InstanceStream subject;

  /** The ids that a ref was given, by position. */
  private final Cache<RefOf, NavigableMap<Long, String>> histories =
      Caffeine.newBuilder().maximumSize(CACHED_REFS).executor(Runnable::run).build();

  private record RefOf(InstanceStream instance, int ref) {}

  /**
   * An instance at a position.
   *
   * @param values by field id, as far as they are known
   */
  record Version(InstanceStream instance, long position, ObjectNode values) {}

  Ownership(MarkHistory marks, LogReader log, RecordMentions mentions, InstanceStream subject) {
    this.marks = marks;
    this.log = log;
    this.mentions = mentions;
    this.subject = subject;
  }

  InstanceStream instance(int entity, String id) {
    return new InstanceStream(subject.tenant(), entity, id);
  }

  boolean isSubject(int entity, String id) {
    return entity == subject.entityId() && UnicodeText.equivalent(id, subject.id());
  }

  boolean hasExisted(int entity, String id) {
    return UnicodeText.spellings(id).stream()
        .filter(FieldConstraints::isStorable)
        .anyMatch(
            spelling ->
                !log.stream(instance(entity, spelling).streamId().encode(), 0, 1).isEmpty());
  }

  /** Whether any of these refs, or {@link MarkHistory#SELF}, leads to the subject. */
  boolean owns(Version version, Collection<Integer> refs) {
    return refs.stream().anyMatch(ref -> owns(version, ref));
  }

  private boolean owns(Version version, int ref) {
    boolean isSubject = isSubject(version.instance().entityId(), version.instance().id());
    if (ref == MarkHistory.SELF) {
      return isSubject;
    }
    if (!isSubject && marks.target(ref) != subject.entityId()) {
      return false;
    }
    return named(version, ref).map(id -> isSubject(marks.target(ref), id)).orElse(isSubject);
  }

  /** The id that the ref names, else the last that it named, else the first that it names later. */
  Optional<String> named(Version version, int ref) {
    return Optional.ofNullable(marks.named(ref, version.values()))
        .or(
            () -> {
              NavigableMap<Long, String> history =
                  histories.get(new RefOf(version.instance(), ref), this::history);
              return Optional.ofNullable(history.floorEntry(version.position()))
                  .or(() -> Optional.ofNullable(history.firstEntry()))
                  .map(Map.Entry::getValue);
            });
  }

  private NavigableMap<Long, String> history(RefOf key) {
    InstanceStream instance = key.instance();
    Stream<LogEntry> own =
        UnicodeText.spellings(instance.id()).stream()
            .filter(FieldConstraints::isStorable)
            .flatMap(id -> log.entries(instance(instance.entityId(), id).streamId().encode(), 0));
    Stream<LogEntry> migrated =
        marks.wasMigrated(key.ref())
            ? mentions.positions(instance).stream().flatMap(position -> log.at(position).stream())
            : Stream.empty();
    NavigableMap<Long, String> history = new TreeMap<>();
    Stream.concat(own, migrated)
        .map(LogFormat.CODEC::decode)
        .forEach(
            event -> {
              JsonNode values =
                  event.payload() instanceof MigratedValues migration
                      ? marks.wentLive(migration.migration())
                          ? migration.values().get(instance.id())
                          : null
                      : event.payload() instanceof InstanceEvent change ? change.written() : null;
              String named = values == null ? null : marks.named(key.ref(), values);
              if (named != null) {
                history.put(event.position(), named);
              }
            });
    return history;
  }
}
