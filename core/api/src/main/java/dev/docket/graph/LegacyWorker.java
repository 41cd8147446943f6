package dev.docket.graph;

import static dev.docket.graph.PayloadType.Primitive.INTEGER;
import static dev.docket.graph.PayloadType.Primitive.STRING;

import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.EnumType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.RecordType;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The one worker whose name, binding and contract the protocol itself fixes. */
final class LegacyWorker {
  private static final String NAME = "legacy.zeroshot.ship@1";

  private static final PayloadType ARTIFACT =
      recordOf(
          required(STRING, "artifactId", "mediaType", "sha256", "typeId"),
          required(INTEGER, "byteLength"),
          required(
              recordOf(required(INTEGER, "attempt", "generation"), required(STRING, "runId")),
              "lineage"),
          required(recordOf(required(STRING, "node", "worker")), "producer"),
          required(enumOf("confidential", "internal", "public", "restricted"), "redaction"));

  private static final PayloadType REQUEST =
      recordOf(
          required(new ArrayType(ARTIFACT), "artifacts"),
          required(STRING, "isolationProfile", "provider", "providerProfile", "repository"),
          required(enumOf("level1", "level2", "level3"), "modelLevel"),
          required(enumOf("artifact", "issue", "prompt"), "source"),
          optional(STRING, "issue", "prompt"));

  private static final PayloadType RESULT =
      recordOf(
          required(new ArrayType(ARTIFACT), "artifacts"),
          required(STRING, "summary"),
          required(enumOf("failed", "succeeded"), "status"),
          optional(STRING, "branch", "headRevision", "pullRequestUrl", "repository"));

  private record Fields(Field field, List<String> names) {}

  private LegacyWorker() {}

  static void check(WorkerDescriptor descriptor, JsonCursor json) {
    boolean bound = descriptor.binding() == WorkerDescriptor.Binding.LEGACY_ZEROSHOT;
    if (bound != descriptor.worker().equals(NAME)) {
      throw json.violation(
          "the binding legacy_zeroshot and the worker " + NAME + " go only together");
    }
    if (!bound) {
      return;
    }
    if (!descriptor.graphProfiles().equals(List.of(Profile.SINGLE_WORKER))) {
      throw json.get("graphProfiles")
          .violation("must be the single-worker profile alone for " + NAME);
    }
    // For this worker only, the schema requires the member even though it is null.
    json.get("contract").get("verifier");
    var fixed = new WorkerDescriptor.Contract(REQUEST, RESULT, null, WorkerDescriptor.ERRORS);
    if (!descriptor.contract().equals(fixed)) {
      throw json.get("contract")
          .violation("must be the contract that the protocol fixes for " + NAME);
    }
  }

  private static Fields required(PayloadType type, String... names) {
    return new Fields(new Field(type, true), List.of(names));
  }

  private static Fields optional(PayloadType type, String... names) {
    return new Fields(new Field(type, false), List.of(names));
  }

  private static PayloadType enumOf(String... labels) {
    return new EnumType(new TreeSet<>(List.of(labels)));
  }

  private static PayloadType recordOf(Fields... groups) {
    SortedMap<String, Field> fields = new TreeMap<>();
    for (Fields group : groups) {
      group.names().forEach(name -> fields.put(name, group.field()));
    }
    return new RecordType(fields);
  }
}
