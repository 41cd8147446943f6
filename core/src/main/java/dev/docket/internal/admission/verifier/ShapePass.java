package dev.docket.internal.admission.verifier;

import static dev.docket.graph.Diagnostic.Code.CEILING_EXCEEDED;
import static dev.docket.graph.Diagnostic.Code.INVALID_GRAPH_SHAPE;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Guard;
import dev.docket.graph.Join;
import dev.docket.graph.Profile;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.PassContext;
import java.util.List;

/** Checks the profile, that names are unique, and the limits that need no analysis. */
final class ShapePass {
  private static final int MAX_NODES = 4096;
  private static final int MAX_GUARD_NODES = 4096;
  private static final int MAX_DEPTH = 64;
  private static final int MAX_ATTEMPTS = 100;
  private static final int MAX_ITERATIONS = 100;
  private static final int MAX_ITEMS = 1024;

  private final PassContext context;
  private final DiagnosticReport report;
  private long guardNodes;

  ShapePass(PassContext context) {
    this.context = context;
    this.report = context.report();
  }

  void check() {
    List<NodeSite> sites = context.nodeIndex().sites();
    if (context.graph().profile() != Profile.FULL) {
      report.add(
          INVALID_GRAPH_SHAPE,
          DiagnosticPath.GRAPH.field("profile"),
          "the root of a single-worker graph must be one step; anything else needs "
              + Profile.FULL.id());
    }
    limit(sites.size(), MAX_NODES, "the number of nodes", DiagnosticReport.ROOT);
    sites.forEach(this::checkNode);
    limit(guardNodes, MAX_GUARD_NODES, "the number of guard nodes", DiagnosticReport.ROOT);
  }

  private void checkNode(NodeSite site) {
    DiagnosticPath path = site.ownPath;
    if (site.id() != site.position) {
      String message = "an earlier node is already named " + site.name();
      report.add(INVALID_GRAPH_SHAPE, path, message, site.name());
    }
    limit(site.depth, MAX_DEPTH, "the depth of this node", path, site.name());
    if (site.node instanceof Executable executable) {
      limitField(site, "attempts", executable.attempts(), MAX_ATTEMPTS);
    } else if (site.node instanceof MapOver map) {
      limitField(site, "maxItems", map.maxItems(), MAX_ITEMS);
    } else if (site.node instanceof Loop loop) {
      limitField(site, "maxIterations", loop.maxIterations(), MAX_ITERATIONS);
      if (loop.until() != null) {
        countGuard(loop.until(), path.field("until"));
      }
    } else if (site.node instanceof Choice choice) {
      for (int i = 0; i < choice.branches().size(); i++) {
        countGuard(choice.branches().get(i).when(), path.field("branches").index(i).field("when"));
      }
    } else if (site.node instanceof Par par) {
      checkJoin(par, path.field("join"));
    }
  }

  private void checkJoin(Par par, DiagnosticPath path) {
    int branches = par.children().size();
    if (par.join() instanceof Join.First first) {
      countGuard(first.when(), path.field("when"));
    } else if (par.join() instanceof Join.Quorum quorum && quorum.count() > branches) {
      String message =
          "a quorum of " + quorum.count() + " needs more than " + branches + " branches";
      report.add(INVALID_GRAPH_SHAPE, path.field("count"), message, par.name());
    }
  }

  private void countGuard(Guard guard, DiagnosticPath path) {
    long before = guardNodes;
    guard.visit(part -> guardNodes++);
    limit(guardNodes - before, MAX_GUARD_NODES, "the size of this guard", path);
  }

  private void limitField(NodeSite site, String field, long value, int ceiling) {
    limit(value, ceiling, field, site.ownPath.field(field), site.name());
  }

  private void limit(long value, int ceiling, String what, DiagnosticPath path, String... related) {
    if (value > ceiling) {
      String message = what + " is " + value + ", over the ceiling of " + ceiling;
      report.add(CEILING_EXCEEDED, path, message, related);
    }
  }
}
