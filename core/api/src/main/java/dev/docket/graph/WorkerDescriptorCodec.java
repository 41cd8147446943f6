package dev.docket.graph;

import dev.docket.graph.WorkerDescriptor.ArtifactProfile;
import dev.docket.graph.WorkerDescriptor.Binding;
import dev.docket.graph.WorkerDescriptor.Contract;
import dev.docket.internal.json.Json;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Reads a worker descriptor from JSON, and writes it back. */
final class WorkerDescriptorCodec {
  private static final int UNLIMITED = Integer.MAX_VALUE;
  private static final Pattern MEDIA_TYPE = Pattern.compile("\\P{Cc}{1,256}");

  private WorkerDescriptorCodec() {}

  static WorkerDescriptor read(JsonCursor json) {
    json.only(
        "worker",
        "graphProfiles",
        "binding",
        "contract",
        "capabilityPolicy",
        "artifactProfile",
        "credentialRequirements");
    JsonCursor policy = json.get("capabilityPolicy").only("autonomy", "permissionPolicy");
    policy.get("autonomy").oneOf("strict");
    JsonCursor credentials = json.get("credentialRequirements");
    var descriptor =
        new WorkerDescriptor(
            json.get("worker").reference(),
            json.get("graphProfiles").distinctList(1, UNLIMITED, Profile::decode),
            binding(json.get("binding")),
            contract(json.get("contract")),
            policy.get("permissionPolicy").reference(),
            artifacts(json.get("artifactProfile")),
            credentials.distinctList(0, UNLIMITED, JsonCursor::reference));
    if (descriptor.binding() == Binding.BUILTIN && !descriptor.credentialRequirements().isEmpty()) {
      throw credentials.violation("must be empty for a builtin worker");
    }
    LegacyWorker.check(descriptor, json);
    return descriptor;
  }

  private static Binding binding(JsonCursor json) {
    Binding binding =
        json.only("protocol", "version", "profile").get("protocol").constant(Binding.values());
    json.get("version").oneOf(binding.version);
    json.get("profile").oneOf(binding.profile);
    return binding;
  }

  private static Contract contract(JsonCursor json) {
    json.only("input", "output", "verifier", "errors");
    String[] errors = WorkerDescriptor.ERRORS.toArray(String[]::new);
    return new Contract(
        GraphDecoder.type(json.get("input")),
        GraphDecoder.type(json.get("output")),
        json.optional(
            "verifier",
            verifier -> GraphDecoder.verifierContract(verifier.only("signals", "diagnostic"))),
        json.get("errors")
            .distinctList(errors.length, errors.length, error -> error.oneOf(errors)));
  }

  private static ArtifactProfile artifacts(JsonCursor json) {
    json.only("allowedTypeIds", "allowedMediaTypes", "minimumRedaction");
    return new ArtifactProfile(
        json.get("allowedTypeIds").distinctList(1, UNLIMITED, JsonCursor::reference),
        json.get("allowedMediaTypes").distinctList(1, UNLIMITED, WorkerDescriptorCodec::mediaType),
        json.get("minimumRedaction").oneOf("public", "internal", "confidential", "restricted"));
  }

  private static String mediaType(JsonCursor json) {
    if (!MEDIA_TYPE.matcher(json.text()).matches()) {
      throw json.violation("must hold 1 to 256 characters, none of them a control character");
    }
    return json.text();
  }

  static ObjectNode write(WorkerDescriptor descriptor) {
    ObjectNode json =
        Json.object()
            .put("worker", descriptor.worker())
            .set("graphProfiles", Json.tree(descriptor.graphProfiles()));
    json.putObject("binding")
        .put("protocol", GraphEncoder.wireName(descriptor.binding()))
        .put("version", descriptor.binding().version)
        .put("profile", descriptor.binding().profile);
    Contract contract = descriptor.contract();
    VerifierContract verifier = contract.verifier();
    json.putObject("contract")
        .set("input", GraphEncoder.type(contract.input()))
        .set("output", GraphEncoder.type(contract.output()))
        .set(
            "verifier",
            verifier == null ? Json.NODES.nullNode() : GraphEncoder.verifierContract(verifier))
        .set("errors", GraphEncoder.strings(contract.errors()));
    json.putObject("capabilityPolicy")
        .put("autonomy", "strict")
        .put("permissionPolicy", descriptor.permissionPolicy());
    return json.set("artifactProfile", Json.tree(descriptor.artifactProfile()))
        .set("credentialRequirements", Json.tree(descriptor.credentialRequirements()));
  }
}
