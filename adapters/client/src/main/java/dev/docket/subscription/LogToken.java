package dev.docket.subscription;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * A streaming processor's position, with the hash link that shows whether the log still holds it.
 * Token stores record this class's name, so it must not be moved or renamed.
 *
 * <p>Tokens compare by time first. Within one log that is the order of positions, and it puts
 * entries written after a failover after all that were lost. A segment therefore never mistakes a
 * new event for one that it has handled.
 *
 * <p>With several logs, a token holds one of these for each, and its index is the sum of theirs. A
 * token of one log then stands for a place in {@code main}, and for the start of every other log.
 */
public final class LogToken extends GlobalSequenceTrackingToken {
  private static final long serialVersionUID = 1;
  private static final String MAIN_LOG = "main";

  private final String link;
  private final long timeMicros;
  private final @Nullable TreeMap<String, LogToken> logs;
  private final transient @Nullable Set<LogToken> bounded;

  public LogToken(long globalIndex, String link, long timeMicros) {
    this(globalIndex, link, timeMicros, null, null);
  }

  private LogToken(
      long globalIndex,
      String link,
      long timeMicros,
      @Nullable Map<String, LogToken> logs,
      @Nullable Set<LogToken> bounded) {
    super(globalIndex);
    this.link = link;
    this.timeMicros = timeMicros;
    this.logs = logs == null ? null : new TreeMap<>(logs);
    this.bounded = bounded;
  }

  @JsonCreator
  static LogToken read(
      @JsonProperty("globalIndex") long globalIndex,
      @JsonProperty("link") String link,
      @JsonProperty("timeMicros") long timeMicros,
      @JsonProperty("logs") @Nullable Map<String, LogToken> logs) {
    return new LogToken(globalIndex, link, timeMicros, logs, null);
  }

  /** A token that spans logs, from a token of one log for each name. */
  public static LogToken of(Map<String, LogToken> logs) {
    return spanning(logs, null);
  }

  private static LogToken spanning(Map<String, LogToken> logs, @Nullable Set<LogToken> bounded) {
    return new LogToken(
        logs.values().stream().mapToLong(LogToken::getGlobalIndex).sum(),
        "",
        logs.values().stream().mapToLong(LogToken::getTimeMicros).max().orElse(0),
        logs,
        bounded);
  }

  /** Any token's place in each log, by name. A plain position has an empty link. */
  public static Map<String, LogToken> placesOf(TrackingToken token) {
    if (!(token instanceof LogToken linked)) {
      return Map.of(MAIN_LOG, new LogToken(token.position().orElse(0), "", 0));
    }
    return linked.logs == null
        ? Map.of(MAIN_LOG, linked)
        : Collections.unmodifiableMap(linked.logs);
  }

  public String getLink() {
    return link;
  }

  public long getTimeMicros() {
    return timeMicros;
  }

  /** Null in a token of one log. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public @Nullable Map<String, LogToken> getLogs() {
    return logs == null ? null : new TreeMap<>(logs);
  }

  /**
   * The tokens that span logs of which this is the {@link #lowerBound}, which is not stored. A
   * stream passes through them in turn, so that no segment is given again what it has handled.
   */
  public Set<LogToken> bounded() {
    return bounded == null ? Set.of() : Set.copyOf(bounded);
  }

  @Override
  public int compareTo(GlobalSequenceTrackingToken other) {
    return other instanceof LogToken timed && timed.timeMicros != timeMicros
        ? Long.compare(timeMicros, timed.timeMicros)
        : super.compareTo(other);
  }

  @Override
  public boolean covers(@Nullable TrackingToken other) {
    if (other == null || areOfOneLog(other)) {
      return other == null || compareTo((GlobalSequenceTrackingToken) other) >= 0;
    }
    Map<String, LogToken> own = placesOf(this);
    return placesOf(other).entrySet().stream()
        .allMatch(
            place -> {
              LogToken reached = own.get(place.getKey());
              return reached != null && reached.covers(place.getValue());
            });
  }

  @Override
  public boolean samePositionAs(@Nullable TrackingToken other) {
    return other != null && covers(other) && other.covers(this);
  }

  @Override
  public TrackingToken lowerBound(TrackingToken other) {
    if (areOfOneLog(other)) {
      return covers(other) ? other : this;
    }
    Map<String, LogToken> lower = merge(other, (one, two) -> one.covers(two) ? two : one);
    lower.keySet().retainAll(placesOf(this).keySet());
    lower.keySet().retainAll(placesOf(other).keySet());
    Set<LogToken> above = new HashSet<>();
    for (TrackingToken token : List.of(this, other)) {
      above.add(of(placesOf(token)));
      above.addAll(token instanceof LogToken linked ? linked.bounded() : Set.of());
    }
    return spanning(lower, above);
  }

  @Override
  public TrackingToken upperBound(TrackingToken other) {
    if (areOfOneLog(other)) {
      return covers(other) ? this : other;
    }
    return of(merge(other, (one, two) -> one.covers(two) ? one : two));
  }

  private boolean areOfOneLog(TrackingToken other) {
    return logs == null && !(other instanceof LogToken linked && linked.logs != null);
  }

  private Map<String, LogToken> merge(TrackingToken other, BinaryOperator<LogToken> choose) {
    Map<String, LogToken> places = new TreeMap<>(placesOf(this));
    placesOf(other).forEach((log, place) -> places.merge(log, place, choose));
    return places;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LogToken token
        && token.getGlobalIndex() == getGlobalIndex()
        && token.link.equals(link)
        && Objects.equals(token.logs, logs);
  }

  @Override
  public int hashCode() {
    return Objects.hash(getGlobalIndex(), link);
  }

  @Override
  public String toString() {
    return logs == null
        ? "LogToken{globalIndex=" + getGlobalIndex() + ", link=" + link + "}"
        : "LogToken" + logs;
  }
}
