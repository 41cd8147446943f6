package dev.docket.inbound;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.action.ActionRecord;
import dev.docket.api.Command;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/**
 * Verifies a message for one of the program's inbound routes, and applies it once. Its signature
 * takes the place of an actor. Refuses with {@code UNAUTHENTICATED} if that is wrong or stale.
 *
 * @param route {@code module.name}
 */
public record ReceiveMessage(String route, InboundMessage message)
    implements Command<ReceiveMessage.Answer> {
  /** All senders share this actor's rate limit, since none is known before it is verified. */
  public static final Actor SENDER = Actor.of("docket:inbound", "docket:inbound");

  /** The {@code source} of a message's record is this and the route. */
  public static final String SOURCE = "inbound:";

  /** What came of a message that was verified. */
  public enum Result {
    @JsonProperty("committed")
    COMMITTED,
    /** An earlier delivery was committed. */
    @JsonProperty("repeated")
    REPEATED,
    /** The route's {@code when} is false. */
    @JsonProperty("skipped")
    SKIPPED,
    /** Nothing changed, so a later delivery is decided afresh. */
    @JsonProperty("refused")
    REFUSED
  }

  /**
   * For the application. The sender must learn nothing of it but the result.
   *
   * @param tenant of the record
   * @param record of this delivery, if the action was decided
   * @param error why it was refused
   */
  public record Answer(
      Result result,
      @Nullable String tenant,
      @Nullable ActionRecord record,
      @Nullable Problem error) {
    public static Answer of(Result result) {
      return new Answer(result, null, null, null);
    }
  }

  @Override
  public Actor actor() {
    return SENDER;
  }
}
