package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.INVALID_GRAPH_SHAPE;
import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;
import static dev.docket.graph.Diagnostic.Code.UNDEFINED_READ;
import static dev.docket.graph.Diagnostic.Code.WRITE_CONFLICT;

import dev.docket.graph.DataSelector;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.FieldPath;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.InputBinding;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.Primitive;
import dev.docket.graph.PayloadType.RecordType;
import dev.docket.graph.VerifierContract;
import dev.docket.graph.WriteBinding;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Checks what one node reads and writes, given the facts on entry to it. */
record BindingChecker(FlowContext context, NodeSite site, FlowFacts facts, StateScope scope) {

  /**
   * Checks a read and returns the type of its value, or null if the selector's path does not exist.
   */
  @Nullable PayloadType read(DataSelector selector, DiagnosticPath at) {
    FieldPath path = selector.path();
    Field declared;
    PayloadType known = null;
    if (selector.source() == DataSelector.Source.STATE) {
      declared = scope.find(path);
      known = context.definitions().typeOf(path, facts);
    } else if (scope.item() != null) {
      declared = SubtypeChecker.find(scope.item(), path.segments());
    } else {
      context.error(
          INVALID_GRAPH_SHAPE, at, "an item can be read only in the body of a map over an array");
      return null;
    }
    if (declared == null) {
      String source = selector.source().name().toLowerCase(Locale.ROOT);
      context.error(SCHEMA_SAFETY, at, "the " + source + " type has no path " + path);
      return null;
    }
    if (known == null && !declared.required()) {
      context.error(UNDEFINED_READ, at, path + " is not certain to hold a value here");
    }
    return known == null ? declared.type() : known;
  }

  /**
   * Checks that the bindings build a complete value of the type. The two names are those of the
   * node's JSON members, for diagnostics.
   */
  void checkPayload(
      PayloadType type, String typeMember, List<InputBinding> bindings, String bindingsMember) {
    if (!(type instanceof RecordType) && !type.equals(Primitive.NULL)) {
      context.error(
          SCHEMA_SAFETY, site.path().field(typeMember), "bindings can build only null or a record");
    }
    DiagnosticPath list = site.path().field(bindingsMember);
    var targets = new FieldPathTrie();
    for (int i = 0; i < bindings.size(); i++) {
      FieldPath target = bindings.get(i).target();
      DiagnosticPath at = list.index(i);
      Field wanted = SubtypeChecker.find(type, target.segments());
      PayloadType value = read(bindings.get(i).value(), at.field("value"));
      if (wanted == null) {
        context.error(
            SCHEMA_SAFETY, at.field("target"), "the " + typeMember + " type has no path " + target);
      } else if (value != null && !context.types().fits(value, wanted.type())) {
        context.error(SCHEMA_SAFETY, at, "the value does not fit the type of " + target);
      }
      if (targets.add(target)) {
        context.error(WRITE_CONFLICT, at.field("target"), target + " overlaps an earlier target");
      }
    }
    reportUnbound(type, List.of(), targets, list);
  }

  private void reportUnbound(
      PayloadType type, List<String> walked, FieldPathTrie targets, DiagnosticPath at) {
    boolean leaf = true;
    if (type instanceof RecordType record) {
      for (var field : record.fields().entrySet()) {
        if (field.getValue().required()) {
          leaf = false;
          List<String> below = new ArrayList<>(walked);
          below.add(field.getKey());
          reportUnbound(field.getValue().type(), below, targets, at);
        }
      }
    }
    var path = new FieldPath(walked);
    if (leaf && !walked.isEmpty() && !targets.covers(path)) {
      context.error(UNDEFINED_READ, at, "nothing is bound to the required path " + path);
    }
  }

  /** Returns the writes that have both a source and a target, whether or not their types agree. */
  List<StateWrite> checkWrites(List<WriteBinding> bindings) {
    List<StateWrite> writes = new ArrayList<>();
    var targets = new FieldPathTrie();
    for (int i = 0; i < bindings.size(); i++) {
      WriteBinding binding = bindings.get(i);
      FieldPath target = binding.target();
      DiagnosticPath at = site.path().field("writeBindings").index(i);
      Field wanted = scope.find(target);
      Field source = checkSource(binding, at.field("value"));
      if (wanted == null) {
        context.error(
            SCHEMA_SAFETY, at.field("target"), "the state type has no path " + target, site.name());
      } else if (source != null) {
        writes.add(new StateWrite(target, source.type(), source.required(), Set.of()));
        if (!context.types().fits(source.type(), wanted.type())) {
          error(SCHEMA_SAFETY, at, "the value does not fit the type of " + target, binding);
        }
      }
      if (targets.add(target)) {
        String message = target + " overlaps an earlier target";
        context.error(WRITE_CONFLICT, at.field("target"), message, site.name());
      }
    }
    return writes;
  }

  private @Nullable Field checkSource(WriteBinding binding, DiagnosticPath at) {
    String name = binding.node();
    NodeSite source = context.nodeIndex().find(name);
    boolean available = source != null && facts.hasRun(source) && !facts.hidden().get(source.id());
    if (!available && !name.equals(site.name())) {
      error(UNDEFINED_READ, at, name + " is not certain to have run before this node", binding);
    }
    if (source != null && facts.suspect().get(source.id())) {
      error(UNDEFINED_READ, at, name + " may have failed; route its errors away first", binding);
    }
    Field field =
        source != null && source.node instanceof Executable executable
            ? outputOf(executable, binding)
            : null;
    if (field == null) {
      String channel = binding.channel().name().toLowerCase(Locale.ROOT);
      String message = name + " has no path " + binding.path() + " on the channel " + channel;
      context.error(SCHEMA_SAFETY, at, message, name);
    }
    return field;
  }

  private @Nullable Field outputOf(Executable source, WriteBinding binding) {
    VerifierContract verifier = source.verifier();
    List<String> path = binding.path().segments();
    return switch (binding.channel()) {
      case OUT -> SubtypeChecker.find(source.output(), path);
      case DIAGNOSTIC -> verifier == null ? null : SubtypeChecker.find(verifier.diagnostic(), path);
      case SIGNAL -> {
        SortedSet<String> labels =
            verifier == null || path.size() > 1 ? null : verifier.signals().get(path.get(0));
        yield labels == null ? null : new Field(context.types().enumOf(labels), true);
      }
    };
  }

  /** Reports an error that involves both this node and the one that the binding reads. */
  private void error(Diagnostic.Code code, DiagnosticPath at, String message, WriteBinding write) {
    context.error(code, at, message, write.node(), site.name());
  }
}
