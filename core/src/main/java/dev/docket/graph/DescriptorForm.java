package dev.docket.graph;

import dev.docket.graph.WorkerDescriptor.ArtifactProfile;
import dev.docket.graph.WorkerDescriptor.Binding;
import dev.docket.graph.WorkerDescriptor.Contract;
import dev.docket.json.Json;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Reads a worker descriptor from JSON, and writes it back. */
final class DescriptorForm {
  private static final int ANY_NUMBER = Integer.MAX_VALUE;
  private static final Pattern MEDIA_TYPE = Pattern.compile("\\P{Cc}{1,256}");

  private DescriptorForm() {}

  static WorkerDescriptor read(Located json) {
    json.only(
        "worker",
        "graphProfiles",
        "binding",
        "contract",
        "capabilityPolicy",
        "artifactProfile",
        "credentialRequirements");
    Located policy = json.get("capabilityPolicy").only("autonomy", "permissionPolicy");
    policy.get("autonomy").oneOf("strict");
    Located credentials = json.get("credentialRequirements");
    var descriptor =
        new WorkerDescriptor(
            json.get("worker").reference(),
            json.get("graphProfiles").distinctList(1, ANY_NUMBER, Profile::decode),
            binding(json.get("binding")),
            contract(json.get("contract")),
            policy.get("permissionPolicy").reference(),
            artifacts(json.get("artifactProfile")),
            credentials.distinctList(0, ANY_NUMBER, Located::reference));
    if (descriptor.binding() == Binding.BUILTIN && !descriptor.credentialRequirements().isEmpty()) {
      throw credentials.fault("must be empty for a builtin worker");
    }
    LegacyWorker.check(descriptor, json);
    return descriptor;
  }

  private static Binding binding(Located json) {
    Binding binding =
        json.only("protocol", "version", "profile").get("protocol").constant(Binding.values());
    json.get("version").oneOf(binding.version);
    json.get("profile").oneOf(binding.profile);
    return binding;
  }

  private static Contract contract(Located json) {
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

  private static ArtifactProfile artifacts(Located json) {
    json.only("allowedTypeIds", "allowedMediaTypes", "minimumRedaction");
    return new ArtifactProfile(
        json.get("allowedTypeIds").distinctList(1, ANY_NUMBER, Located::reference),
        json.get("allowedMediaTypes").distinctList(1, ANY_NUMBER, DescriptorForm::mediaType),
        json.get("minimumRedaction").oneOf("public", "internal", "confidential", "restricted"));
  }

  private static String mediaType(Located json) {
    if (!MEDIA_TYPE.matcher(json.text()).matches()) {
      throw json.fault("must hold 1 to 256 characters, none of them a control character");
    }
    return json.text();
  }

  static ObjectNode write(WorkerDescriptor descriptor) {
    ObjectNode json =
        Json.object()
            .put("worker", descriptor.worker())
            .set(
                "graphProfiles",
                StoredForm.strings(descriptor.graphProfiles().stream().map(Profile::id).toList()));
    json.putObject("binding")
        .put("protocol", StoredForm.spelling(descriptor.binding()))
        .put("version", descriptor.binding().version)
        .put("profile", descriptor.binding().profile);
    Contract contract = descriptor.contract();
    VerifierContract verifier = contract.verifier();
    json.putObject("contract")
        .set("input", StoredForm.type(contract.input()))
        .set("output", StoredForm.type(contract.output()))
        .set(
            "verifier",
            verifier == null ? Json.NODES.nullNode() : StoredForm.verifierContract(verifier))
        .set("errors", StoredForm.strings(contract.errors()));
    json.putObject("capabilityPolicy")
        .put("autonomy", "strict")
        .put("permissionPolicy", descriptor.permissionPolicy());
    ArtifactProfile artifacts = descriptor.artifactProfile();
    json.putObject("artifactProfile")
        .set("allowedTypeIds", StoredForm.strings(artifacts.allowedTypeIds()))
        .set("allowedMediaTypes", StoredForm.strings(artifacts.allowedMediaTypes()))
        .put("minimumRedaction", artifacts.minimumRedaction());
    return json.set(
        "credentialRequirements", StoredForm.strings(descriptor.credentialRequirements()));
  }
}
