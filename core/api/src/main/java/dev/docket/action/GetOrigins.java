package dev.docket.action;

import dev.docket.api.Query;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import java.util.List;
import java.util.Map;

/**
 * Which of some ids have been used, and whether a load of one file used them. It is for callers who
 * may create the entity.
 *
 * @param entity or an action's full name, for callers who may take it. The ids are then its {@link
 *     #ROW_KEY} keys
 * @param file the {@code causationId} of that file's requests: a digest of its ids, a colon, and a
 *     digest of its values
 */
public record GetOrigins(Actor actor, String entity, List<String> ids, String file)
    implements Query<GetOrigins.Answer> {
  public static final int MAX_IDS = 250;

  /** The {@code source} of a load's requests. */
  public static final String LOAD = "load";

  /**
   * Starts the idempotency key of a load's request of one command. Such a key belongs to the action
   * and not to the actor, so that two people cannot both apply one file.
   */
  public static final String ROW_KEY = "row:";

  /** What created an instance. */
  public enum Origin {
    THIS_FILE,
    /** Another actor's load of a file with the same ids, whose values are not compared. */
    SAME_IDS,
    /** A load that did not name its file. */
    UNNAMED_FILE,
    ELSEWHERE
  }

  /**
   * An id that was never used is left out.
   *
   * @param salt what a load mixes into the ids that it makes from personal values. It is the same
   *     for as long as the log lasts
   */
  public record Answer(Map<String, Origin> origins, String salt) {}

  public GetOrigins {
    if (ids.size() > MAX_IDS) {
      throw ErrorCode.REQUEST_INVALID.refusal("ids may have at most " + MAX_IDS + " items.");
    }
    ids = List.copyOf(ids);
  }
}
