package dev.docket.admission;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;

/** {@code initialize}: agrees on the protocol's version. No other request needs it first. */
public record Initialize(Actor actor, String cluster, String protocolVersion)
    implements Query<Initialize.Result>, ClusterRequest<Initialize.Result> {
  public static final String VERSION = "openengine.cluster/v1";

  /** What the server can do, and where the cluster stands. */
  public record Result(String protocolVersion, Capabilities capabilities, ClusterStatus status) {}

  /** The profiles that the verifier checks. Logs and attachment need an executor. */
  public record Capabilities(List<String> graphProfiles, boolean logs, boolean agentAttach) {}
}
