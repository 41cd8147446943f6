package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a worker takes and gives, and how it is reached. Jackson reads and writes the wire form. */
public record WorkerDescriptor(
    String worker,
    List<Profile> graphProfiles,
    Binding binding,
    Contract contract,
    String permissionPolicy,
    ArtifactProfile artifactProfile,
    List<String> credentialRequirements) {

  /** The ways in which any worker can fail. */
  public static final List<String> ERRORS = List.of("timeout", "crash", "malformed", "refusal");

  /** The protocols that a worker can speak, each at its one version. */
  public enum Binding {
    ACP("1", "openengine.worker.acp/v1"),
    A2A("1.0", "openengine.worker.a2a/1.0"),
    LEGACY_ZEROSHOT("1", "legacy.zeroshot.ship/v1"),
    BUILTIN("1", "openengine.worker.builtin/v1");

    final String version;
    final String profile;

    Binding(String version, String profile) {
      this.version = version;
      this.profile = profile;
    }
  }

  /** The types that a node must agree with. Only a verifier's worker has {@code verifier}. */
  public record Contract(
      PayloadType input,
      PayloadType output,
      @Nullable VerifierContract verifier,
      List<String> errors) {}

  /** The artifacts that a worker may return. */
  public record ArtifactProfile(
      List<String> allowedTypeIds, List<String> allowedMediaTypes, String minimumRedaction) {}

  /**
   * Reads a descriptor.
   *
   * @throws MalformedGraphException if it is not valid
   */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static WorkerDescriptor decode(JsonNode json) {
    return WorkerDescriptorCodec.read(JsonCursor.root("descriptor", json));
  }

  @JsonValue
  public ObjectNode toJson() {
    return WorkerDescriptorCodec.write(this);
  }
}
