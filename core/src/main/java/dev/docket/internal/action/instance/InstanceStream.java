package dev.docket.internal.action.instance;

import dev.docket.internal.log.StreamId;

/** Identifies the event stream of one instance. */
public record InstanceStream(String tenant, int entityId, String id) {
  public static final String KIND = "instance";

  public static InstanceStream of(StreamId stream) {
    return new InstanceStream(
        stream.tenant(), Integer.parseInt(stream.parts().get(0)), stream.parts().get(1));
  }

  public StreamId streamId() {
    return StreamId.of(KIND, tenant, Integer.toString(entityId), id);
  }
}
