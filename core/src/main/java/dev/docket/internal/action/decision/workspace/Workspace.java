package dev.docket.internal.action.decision.workspace;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.request.NameRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state with one request's writes laid over it. A moment is a count of those writes. Every
 * earlier moment stays readable, which supplies {@code before} and means that a refused unit needs
 * no undoing. The state is read only on demand, and nothing is read twice.
 */
public final class Workspace implements RowStore {
  private final EffectiveBlueprint program;
  private final LanguageVersion language;
  private final State state;
  private final StepBudget budget;
  private final Trace trace;
  private final Map<InstanceKey, InstanceTimeline> timelines = new HashMap<>();
  private final List<InstanceTimeline.Entry> writes = new ArrayList<>();
  private final ReferrerIndex referrers = new ReferrerIndex(this);
  private final Map<List<String>, OrderedMembers> ordered = new HashMap<>();
  private final Map<Claim, Optional<String>> holders = new HashMap<>();
  private final Map<String, Long> numbers = new TreeMap<>();
  private final Map<String, Long> storedNumbers = new HashMap<>();

  private record Claim(String entity, UniqueKey key, String digest) {}

  public Workspace(
      EffectiveBlueprint program,
      LanguageVersion language,
      State state,
      StepBudget budget,
      Trace trace) {
    this.language = language;
    this.program = program;
    this.state = state;
    this.budget = budget;
    this.trace = trace;
  }

  public EffectiveBlueprint program() {
    return program;
  }

  Trace trace() {
    return trace;
  }

  StepBudget budget() {
    return budget;
  }

  public ReferrerIndex referrers() {
    return referrers;
  }

  public int moment() {
    return writes.size();
  }

  /** A handle on an instance, which reads nothing yet. */
  public InstanceTimeline timeline(Entity entity, String id) {
    var key = new InstanceKey(entity.name(), id);
    InstanceTimeline timeline = timelines.get(key);
    if (timeline == null) {
      timeline = new InstanceTimeline(entity, key);
      timelines.put(key, timeline);
    }
    return timeline;
  }

  /** The id of the instance that has any spelling of this one, or else the composed spelling. */
  public String resolveId(Entity entity, String id) {
    return resolve(id, spelling -> find(entity, spelling).isPresent());
  }

  public InstanceTimeline load(InstanceTimeline timeline) {
    if (!timeline.isLoaded()) {
      initialise(timeline, chargeRead().find(timeline.entity(), timeline.key().id()).orElse(null));
    }
    return timeline;
  }

  public boolean exists(InstanceTimeline timeline) {
    Row row = load(timeline).at(InstanceTimeline.NOW);
    return row != null && !row.deleted();
  }

  @Override
  public Optional<Row> find(Entity entity, String id) {
    return Optional.ofNullable(load(timeline(entity, id)).at(InstanceTimeline.NOW));
  }

  @Override
  public void put(Row row) {
    InstanceTimeline.Entry entry = load(timeline(row.entity(), row.id())).append(row, moment());
    writes.add(entry);
    referrers.onWrite(entry);
    for (MemberOrder order : row.entity().orders()) {
      String parent = order.parentOf(row);
      if (parent != null) {
        members(order, parent).onWrite(entry.timeline(), row);
      }
    }
    trace.addTouched(entry.timeline().key());
  }

  public List<InstanceTimeline.Entry> writtenSince(int moment) {
    return writes.subList(moment, writes.size());
  }

  /** Each instance that differs at this moment from what the state has. */
  public List<Row> affectedAt(int moment) {
    List<Row> affected = new ArrayList<>(moment);
    for (int index = 0; index < moment; index++) {
      InstanceTimeline.Entry entry = writes.get(index);
      if (entry.previous() == null) {
        Row row = requireNonNull(entry.timeline().at(moment));
        if (!row.equals(entry.before())) {
          affected.add(row);
        }
      }
    }
    return Collections.unmodifiableList(affected);
  }

  @Override
  public Optional<Row> first(MemberOrder order, String parent) {
    return members(order, parent).first();
  }

  OrderedMembers members(MemberOrder order, String parent) {
    return ordered.computeIfAbsent(
        List.of(order.token(), parent),
        key -> {
          var ref = (FieldType.Ref) program.entity(order.entity()).field(order.by()).type();
          return new OrderedMembers(this, order, timeline(program.entity(ref.to()), parent));
        });
  }

  /** Asks the state for instances that referred to one when the request began. */
  List<InstanceTimeline> stored(Function<State, List<Row>> question) {
    List<Row> rows = question.apply(chargeRead());
    budget.spend((long) DecisionLimits.STEPS_PER_MEMBER * rows.size());
    List<InstanceTimeline> referrers = new ArrayList<>(rows.size());
    for (Row row : rows) {
      InstanceTimeline timeline = timeline(row.entity(), row.id());
      if (!timeline.isLoaded()) {
        initialise(timeline, row);
      }
      referrers.add(timeline);
    }
    return referrers;
  }

  /** The instance that has a unique value after the writes so far. */
  Optional<String> holder(Entity entity, UniqueKey key, String digest) {
    return holders.computeIfAbsent(
        new Claim(entity.name(), key, digest), claim -> chargeRead().lookUp(entity, key, digest));
  }

  /** Claims a unique value for an instance. False if another instance holds it. */
  public boolean claim(Entity entity, UniqueKey key, String digest, String id) {
    Optional<String> holder = holders.put(new Claim(entity.name(), key, digest), Optional.of(id));
    return (holder == null ? chargeRead().holder(entity, key, digest) : holder)
        .map(id::equals)
        .orElse(true);
  }

  public void release(Entity entity, UniqueKey key, String digest) {
    holders.put(new Claim(entity.name(), key, digest), Optional.empty());
  }

  public long next(String name) {
    String sequence = resolve(name, spelling -> lastNumber(spelling) > 0);
    long next = lastNumber(sequence) + 1;
    numbers.put(sequence, next);
    return next;
  }

  /** The last number taken so far from each sequence. */
  public Map<String, Long> numbers() {
    return numbers.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(numbers));
  }

  private long lastNumber(String sequence) {
    Long taken = numbers.get(sequence);
    return taken != null
        ? taken
        : storedNumbers.computeIfAbsent(sequence, name -> chargeRead().lastNumber(name));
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
    return spellings.size() == 1 || !NameRules.isValid(key, FieldValues.MAX_ID_LENGTH)
        ? key
        : spellings.stream().filter(isUsed).findFirst().orElseGet(() -> UnicodeText.compose(key));
  }

  private void initialise(InstanceTimeline timeline, @Nullable Row row) {
    timeline.initialise(row);
    if (row != null) {
      trace.addRead(row);
    }
  }

  private State chargeRead() {
    budget.spend(DecisionLimits.STEPS_PER_READ);
    return state;
  }
}
