package dev.docket.internal.admission.verifier;

import static dev.docket.graph.Diagnostic.Code.INVALID_GRAPH_SHAPE;
import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;

import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.MalformedGraphException;
import dev.docket.graph.Profile;
import dev.docket.graph.VerifierContract;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.PassContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Checks each executable against the descriptor of the worker that it names. */
final class WorkerPass {
  private final WorkerRegistry registry;
  private final PassContext context;
  private final SortedMap<String, Optional<WorkerDescriptor>> consulted = new TreeMap<>();

  WorkerPass(PassContext context, WorkerRegistry registry) {
    this.context = context;
    this.registry = registry;
  }

  /** Returns the descriptors that it consulted, each once, by worker. */
  List<WorkerDescriptor> check() {
    for (NodeSite site : context.nodeIndex().sites()) {
      if (site.node instanceof Executable node) {
        check(node, site);
      }
    }
    return consulted.values().stream().flatMap(Optional::stream).toList();
  }

  private void check(Executable node, NodeSite site) {
    DiagnosticReport report = context.report();
    Profile profile = context.graph().profile();
    String worker = "the worker " + node.worker() + " ";
    Consumer<String> shapeError =
        problem -> report.add(INVALID_GRAPH_SHAPE, site.path(), worker + problem, node.name());
    Consumer<String> typeError =
        problem -> report.add(SCHEMA_SAFETY, site.path(), worker + problem, node.name());
    WorkerDescriptor descriptor =
        consulted.computeIfAbsent(node.worker(), this::findValid).orElse(null);
    if (descriptor == null) {
      shapeError.accept("has no valid descriptor in the registry");
      return;
    }
    if (!descriptor.worker().equals(node.worker())) {
      shapeError.accept("resolves to the descriptor of " + descriptor.worker());
    }
    if (!descriptor.graphProfiles().contains(profile)) {
      shapeError.accept("does not support the profile " + profile.id());
    }
    WorkerDescriptor.Contract contract = descriptor.contract();
    if (!context.types().fits(node.input(), contract.input())) {
      typeError.accept("does not accept the node's input type");
    }
    if (!context.types().fits(contract.output(), node.output())) {
      typeError.accept("gives an output that does not fit the node's output type");
    }
    VerifierContract offered = contract.verifier();
    VerifierContract declared = node.verifier();
    if (offered != null && declared != null) {
      checkVerifier(offered, declared, typeError);
    } else if (offered != null) {
      shapeError.accept("is a verifier, but the node is a step");
    } else if (declared != null) {
      shapeError.accept("is not a verifier, but the node is one");
    }
  }

  /**
   * Validates the descriptor, since a registry can build one without the decoder and a stored seed
   * must be readable.
   */
  private Optional<WorkerDescriptor> findValid(String worker) {
    Optional<WorkerDescriptor> found = registry.find(worker);
    try {
      return found.map(descriptor -> WorkerDescriptor.decode(descriptor.toJson()));
    } catch (MalformedGraphException invalid) {
      return Optional.empty();
    }
  }

  private void checkVerifier(
      VerifierContract offered, VerifierContract declared, Consumer<String> typeError) {
    for (var signal : offered.signals().entrySet()) {
      Set<String> labels = declared.signals().get(signal.getKey());
      if (labels == null) {
        typeError.accept(
            "gives the signal " + signal.getKey() + ", which the node does not declare");
      } else if (!labels.containsAll(signal.getValue())) {
        typeError.accept(
            "gives labels of the signal " + signal.getKey() + " that the node does not declare");
      }
    }
    if (!context.types().fits(offered.diagnostic(), declared.diagnostic())) {
      typeError.accept("gives a diagnostic that does not fit the node's diagnostic type");
    }
  }
}
