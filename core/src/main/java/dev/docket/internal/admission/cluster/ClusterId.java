package dev.docket.internal.admission.cluster;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.request.NameRules;
import org.jspecify.annotations.Nullable;

/** Identifies a cluster. Names are free text, and each tenant has its own. */
public record ClusterId(String tenant, String name) {
  public static final String KIND = "cluster";
  public static final int MAX_NAME_LENGTH = 128;

  /** Refuses with {@code REQUEST_INVALID} a name that no cluster can have. */
  public static ClusterId of(Actor actor, @Nullable String name) {
    if (name == null || !NameRules.isValid(name, MAX_NAME_LENGTH)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "A cluster's name " + NameRules.rule(MAX_NAME_LENGTH) + ".");
    }
    return new ClusterId(actor.tenant(), name);
  }

  public static ClusterId of(StreamId stream) {
    return new ClusterId(stream.tenant(), stream.parts().get(0));
  }

  public StreamId stream() {
    return StreamId.of(KIND, tenant, name);
  }
}
