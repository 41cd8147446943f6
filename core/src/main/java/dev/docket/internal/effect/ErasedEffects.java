package dev.docket.internal.effect;

import dev.docket.action.ActionRecord;
import dev.docket.action.CancelledEffects;
import dev.docket.effect.EffectStatus;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Collects the unfinished effects that erasures end, or would end. */
public final class ErasedEffects {
  private static final String ERASED = LogFormat.CODEC.nameOf(EffectEvent.Erased.class).value();

  private final SortedMap<String, Integer> counts = new TreeMap<>();
  private final Map<String, List<String>> ids = new TreeMap<>();

  /**
   * Those that a record's erasures have ended so far. Each step is followed by its effects' events.
   */
  public static ErasedEffects by(LogReader log, StoredRecord record) {
    var effects = new ErasedEffects();
    String tenant = record.firstSeed().actor().tenant();
    record.erasures(log).stream()
        .flatMap(position -> log.entries(ErasureEvent.stream(tenant, position).encode(), 0))
        .map(LogEntry::position)
        .toList()
        .forEach(
            step ->
                LongStream.iterate(step + 1, position -> position + 1)
                    .mapToObj(
                        position -> log.at(position).filter(entry -> entry.type().equals(ERASED)))
                    .takeWhile(Optional::isPresent)
                    .map(Optional::orElseThrow)
                    .forEach(
                        entry ->
                            effects.add(
                                log,
                                tenant,
                                StreamId.parse(entry.stream()).parts().get(0),
                                entry.position())));
    return effects;
  }

  /** Adds an effect if it was unfinished just before a position. */
  public void add(LogReader log, String tenant, String effectId, long position) {
    EffectState state = EffectHistory.stateBefore(log, tenant, effectId, position);
    if (state != null && state.live()) {
      addUnsaved(state.plan().name());
      ids.computeIfAbsent(state.plan().name(), name -> new ArrayList<>()).add(effectId);
    }
  }

  /** Adds an effect that only a dry run has planned. */
  public void addUnsaved(String name) {
    counts.merge(name, 1, Integer::sum);
  }

  /** Null if there are none. */
  public @Nullable List<CancelledEffects> shownTo(Actor viewer) {
    boolean showsIds = viewer.has(Roles.AUDITOR) || viewer.has(Roles.OPERATOR);
    List<CancelledEffects> shown = new ArrayList<>();
    counts.forEach(
        (name, count) ->
            shown.add(
                new CancelledEffects(
                    name,
                    count,
                    showsIds
                        ? ids.getOrDefault(name, List.of()).stream().sorted().toList()
                        : null)));
    return shown.isEmpty() ? null : shown;
  }

  /** The answer was made at the commit, when the record's own effects were still pending. */
  public ActionRecord addTo(ActionRecord answer, Actor viewer) {
    return answer.withEffects(
        answer.effects().stream()
            .map(
                own ->
                    own.status().equals(EffectStatus.PENDING.toString())
                            && ids.getOrDefault(own.name(), List.of()).contains(own.effectId())
                        ? new ActionRecord.Effect(
                            own.effectId(), own.name(), EffectStatus.CANCELLED.toString())
                        : own)
            .toList(),
        shownTo(viewer));
  }

  /** A summary, followed by a sentence about these effects if there are any. */
  public String appendTo(String summary, String verb) {
    return counts.isEmpty()
        ? summary
        : counts.entrySet().stream()
            .map(each -> each.getKey() + " (" + each.getValue() + ")")
            .collect(
                Collectors.joining(
                    ", ", summary + " The erasure " + verb + " these effects for good: ", "."));
  }
}
