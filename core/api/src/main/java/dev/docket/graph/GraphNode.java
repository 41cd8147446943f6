package dev.docket.graph;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node of a graph's tree. */
public sealed interface GraphNode {
  String name();

  /** The nodes directly below this one, as authored, with a choice's {@code otherwise} last. */
  default List<GraphNode> children() {
    return List.of();
  }

  /** Visits this node and every node below it, parents first. */
  default void visit(Consumer<GraphNode> visitor) {
    visitor.accept(this);
    children().forEach(child -> child.visit(visitor));
  }

  /** A call to a worker. It is a verifier if it has a contract, and otherwise a step. */
  record Executable(
      String name,
      String worker,
      @Nullable String instructions,
      PayloadType input,
      PayloadType output,
      List<InputBinding> inputBindings,
      List<WriteBinding> writeBindings,
      long timeoutMs,
      long attempts,
      @Nullable VerifierContract verifier)
      implements GraphNode {}

  /** A node with a state of its own. Only writes to its promoted paths are visible after it. */
  sealed interface Group extends GraphNode {
    PayloadType state();

    List<FieldPath> promoted();
  }

  /** Runs its children one after another. */
  record Seq(String name, PayloadType state, List<FieldPath> promoted, List<GraphNode> children)
      implements Group {}

  /** Runs the first branch whose guard holds. */
  record Choice(
      String name,
      PayloadType state,
      List<FieldPath> promoted,
      List<Branch> branches,
      @Nullable GraphNode otherwise)
      implements Group {
    @Override
    public List<GraphNode> children() {
      return Stream.concat(branches.stream().map(Branch::node), Stream.ofNullable(otherwise))
          .toList();
    }
  }

  /** One guarded alternative of a choice. */
  record Branch(Guard when, GraphNode node) {}

  /** Runs its children, the branches, in parallel. */
  record Par(
      String name, PayloadType state, List<FieldPath> promoted, List<GraphNode> children, Join join)
      implements Group {}

  /** Repeats its body until the guard holds or the iterations run out. */
  record Loop(
      String name,
      PayloadType state,
      List<FieldPath> promoted,
      GraphNode body,
      @Nullable Guard until,
      long maxIterations)
      implements Group {
    @Override
    public List<GraphNode> children() {
      return List.of(body);
    }
  }

  /** Runs its body once for each item of an array. */
  record MapOver(
      String name,
      PayloadType state,
      List<FieldPath> promoted,
      GraphNode body,
      DataSelector over,
      long maxItems)
      implements Group {
    @Override
    public List<GraphNode> children() {
      return List.of(body);
    }
  }

  /** Ends the run with a result. */
  record Succeed(String name, PayloadType output, List<InputBinding> bindings)
      implements GraphNode {}

  /** Ends the run as failed. */
  record Fail(String name, String reason) implements GraphNode {}
}
