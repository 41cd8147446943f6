package dev.docket.subscription;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;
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
 */
public final class LogToken extends GlobalSequenceTrackingToken {
  private static final long serialVersionUID = 1;

  private final String link;
  private final long timeMicros;

  @JsonCreator
  public LogToken(
      @JsonProperty("globalIndex") long globalIndex,
      @JsonProperty("link") String link,
      @JsonProperty("timeMicros") long timeMicros) {
    super(globalIndex);
    this.link = link;
    this.timeMicros = timeMicros;
  }

  public String getLink() {
    return link;
  }

  public long getTimeMicros() {
    return timeMicros;
  }

  @Override
  public int compareTo(GlobalSequenceTrackingToken other) {
    return other instanceof LogToken timed && timed.timeMicros != timeMicros
        ? Long.compare(timeMicros, timed.timeMicros)
        : super.compareTo(other);
  }

  @Override
  public boolean covers(@Nullable TrackingToken other) {
    return other == null || compareTo((GlobalSequenceTrackingToken) other) >= 0;
  }

  @Override
  public boolean samePositionAs(@Nullable TrackingToken other) {
    return other != null && compareTo((GlobalSequenceTrackingToken) other) == 0;
  }

  @Override
  public TrackingToken lowerBound(TrackingToken other) {
    return covers(other) ? other : this;
  }

  @Override
  public TrackingToken upperBound(TrackingToken other) {
    return covers(other) ? this : other;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LogToken token
        && token.getGlobalIndex() == getGlobalIndex()
        && token.link.equals(link);
  }

  @Override
  public int hashCode() {
    return Objects.hash(getGlobalIndex(), link);
  }

  @Override
  public String toString() {
    return "LogToken{globalIndex=" + getGlobalIndex() + ", link=" + link + "}";
  }
}
