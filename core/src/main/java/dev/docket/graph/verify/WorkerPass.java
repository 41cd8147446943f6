package dev.docket.graph.verify;

import static dev.docket.graph.Diagnostic.Code.INVALID_GRAPH_SHAPE;
import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.Profile;
import dev.docket.graph.VerifierContract;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Holds each executable against the descriptor of the worker that it names. */
final class WorkerPass {
  private final WorkerRegistry registry;
  private final Profile profile;
  private final Report report;
  private final SortedMap<String, Optional<WorkerDescriptor>> consulted = new TreeMap<>();

  WorkerPass(WorkerRegistry registry, Profile profile, Report report) {
    this.registry = registry;
    this.profile = profile;
    this.report = report;
  }

  /** The descriptors that the checks so far rest on, by worker. */
  List<WorkerDescriptor> used() {
    return consulted.values().stream().flatMap(Optional::stream).toList();
  }

  void check(Executable node, DiagnosticPath at) {
    String worker = node.worker();
    Consumer<String> misshapen =
        problem ->
            report.add(INVALID_GRAPH_SHAPE, at, "worker " + worker + " " + problem, node.name());
    Consumer<String> unsafe =
        problem -> report.add(SCHEMA_SAFETY, at, "worker " + worker + " " + problem, node.name());
    WorkerDescriptor descriptor = consulted.computeIfAbsent(worker, registry::find).orElse(null);
    if (descriptor == null) {
      misshapen.accept("is not registered");
      return;
    }
    if (!descriptor.worker().equals(worker)) {
      misshapen.accept("resolves to the descriptor of " + descriptor.worker());
    }
    if (!descriptor.graphProfiles().contains(profile)) {
      misshapen.accept("does not support the profile " + profile.id());
    }
    WorkerDescriptor.Contract contract = descriptor.contract();
    if (!Types.fits(node.input(), contract.input())) {
      unsafe.accept("does not accept the node's input type");
    }
    if (!Types.fits(contract.output(), node.output())) {
      unsafe.accept("gives an output that does not fit the node's output type");
    }
    VerifierContract offered = contract.verifier();
    VerifierContract declared = node.verifier();
    if (offered != null && declared != null) {
      checkVerifier(offered, declared, unsafe);
    } else if (offered != null) {
      misshapen.accept("is a verifier, but the node is a step");
    } else if (declared != null) {
      misshapen.accept("is not a verifier, but the node is one");
    }
  }

  private static void checkVerifier(
      VerifierContract offered, VerifierContract declared, Consumer<String> unsafe) {
    offered
        .signals()
        .forEach(
            (signal, labels) -> {
              Set<String> expected = declared.signals().get(signal);
              if (expected == null) {
                unsafe.accept("gives the signal " + signal + ", which the node does not declare");
              } else if (!expected.containsAll(labels)) {
                unsafe.accept(
                    "gives labels of the signal " + signal + " that the node does not declare");
              }
            });
    if (!Types.fits(offered.diagnostic(), declared.diagnostic())) {
      unsafe.accept("gives a diagnostic that does not fit the node's diagnostic type");
    }
  }
}
