package dev.docket.decision;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.UniqueKey;
import dev.docket.blueprint.Values;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.UnicodeText;
import dev.docket.identity.Names;
import dev.docket.state.InstanceKey;
import dev.docket.state.Row;
import dev.docket.state.Rows;
import dev.docket.state.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state with one request's writes laid over it. A moment is a count of those writes. Every
 * earlier moment stays readable, which supplies {@code before} and means that a refused unit needs
 * no undoing. The state is read only on demand, and nothing is read twice.
 */
final class Workspace implements Rows {
  private final EffectiveBlueprint program;
  private final LanguageVersion language;
  private final State state;
  private final Fuel fuel;
  private final Trace trace;
  private final Map<InstanceKey, Timeline> timelines = new HashMap<>();
  private final List<Timeline.Entry> journal = new ArrayList<>();
  private final Memberships memberships = new Memberships(this);
  private final Map<Claim, Optional<String>> holders = new HashMap<>();
  private final Map<String, Long> numbers = new TreeMap<>();
  private final Map<String, Long> storedNumbers = new HashMap<>();

  private record Claim(String entity, UniqueKey key, String digest) {}

  Workspace(
      EffectiveBlueprint program, LanguageVersion language, State state, Fuel fuel, Trace trace) {
    this.language = language;
    this.program = program;
    this.state = state;
    this.fuel = fuel;
    this.trace = trace;
  }

  EffectiveBlueprint program() {
    return program;
  }

  Fuel fuel() {
    return fuel;
  }

  Memberships memberships() {
    return memberships;
  }

  int moment() {
    return journal.size();
  }

  /** A handle on an instance, which reads nothing yet. */
  Timeline timeline(Entity entity, String id) {
    var key = new InstanceKey(entity.name(), id);
    Timeline timeline = timelines.get(key);
    if (timeline == null) {
      timeline = new Timeline(entity, key);
      timelines.put(key, timeline);
    }
    return timeline;
  }

  /** The id of the instance that has any spelling of this one, or else the composed spelling. */
  String resolveId(Entity entity, String id) {
    return resolve(id, spelling -> find(entity, spelling).isPresent());
  }

  Timeline load(Timeline timeline) {
    if (!timeline.isKnown()) {
      begin(timeline, ask().find(timeline.entity(), timeline.key().id()).orElse(null));
    }
    return timeline;
  }

  boolean exists(Timeline timeline) {
    Row row = load(timeline).at(Timeline.NOW);
    return row != null && !row.deleted();
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    return Optional.ofNullable(load(timeline(entity, id)).at(Timeline.NOW));
  }

  @Override
  public void put(Row row) {
    Timeline.Entry entry = load(timeline(row.entity(), row.id())).append(row, moment());
    journal.add(entry);
    memberships.follow(entry);
    trace.touch(entry.timeline().key());
  }

  List<Timeline.Entry> writtenSince(int moment) {
    return journal.subList(moment, journal.size());
  }

  /** Each instance that differs at this moment from what the state has. */
  List<Row> affectedAt(int moment) {
    List<Row> affected = new ArrayList<>(moment);
    for (int index = 0; index < moment; index++) {
      Timeline.Entry entry = journal.get(index);
      if (entry.previous() == null) {
        Row row = requireNonNull(entry.timeline().at(moment));
        if (!row.equals(entry.before())) {
          affected.add(row);
        }
      }
    }
    return Collections.unmodifiableList(affected);
  }

  /** The instances that referred to this one when the request began. */
  List<Timeline> storedReferrers(Entity entity, Field ref, String id, int limit) {
    List<Row> rows = ask().referring(entity, ref, id, limit);
    fuel.burn((long) Limits.STEPS_PER_MEMBER * rows.size());
    List<Timeline> referrers = new ArrayList<>(rows.size());
    for (Row row : rows) {
      Timeline timeline = timeline(entity, row.id());
      if (!timeline.isKnown()) {
        begin(timeline, row);
      }
      referrers.add(timeline);
    }
    return referrers;
  }

  /** Claims a unique value for an instance. False if another instance holds it. */
  boolean claim(Entity entity, UniqueKey key, String digest, String id) {
    Optional<String> holder = holders.put(new Claim(entity.name(), key, digest), Optional.of(id));
    return (holder == null ? ask().holder(entity, key, digest) : holder)
        .map(id::equals)
        .orElse(true);
  }

  void release(Entity entity, UniqueKey key, String digest) {
    holders.put(new Claim(entity.name(), key, digest), Optional.empty());
  }

  long next(String name) {
    String sequence = resolve(name, spelling -> lastNumber(spelling) > 0);
    long next = lastNumber(sequence) + 1;
    numbers.put(sequence, next);
    return next;
  }

  /** The last number taken so far from each sequence. */
  Map<String, Long> numbers() {
    return numbers.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(numbers));
  }

  private long lastNumber(String sequence) {
    Long taken = numbers.get(sequence);
    return taken != null
        ? taken
        : storedNumbers.computeIfAbsent(sequence, name -> ask().lastNumber(name));
  }

  /**
   * Chooses the spelling of an id or a sequence name. One that was stored before text was
   * normalised keeps its spelling. Most keys have a single spelling and need no read.
   */
  private String resolve(String key, Predicate<String> isUsed) {
    if (!language.isAtLeast(LanguageVersion.V2)) {
      return key;
    }
    List<String> spellings = UnicodeText.spellings(key);
    return spellings.size() == 1 || !Names.isValid(key, Values.MAX_ID_LENGTH)
        ? key
        : spellings.stream().filter(isUsed).findFirst().orElseGet(() -> UnicodeText.compose(key));
  }

  private void begin(Timeline timeline, @Nullable Row row) {
    timeline.begin(row);
    if (row != null) {
      trace.fetched(row);
    }
  }

  private State ask() {
    fuel.burn(Limits.STEPS_PER_QUESTION);
    return state;
  }
}
