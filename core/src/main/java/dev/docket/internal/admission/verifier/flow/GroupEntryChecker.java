package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;

import dev.docket.graph.FieldPath;
import dev.docket.graph.GraphNode.Group;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.RecordType;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that the surrounding state, including the paths known to be defined, is a subtype of a
 * group's own state.
 */
record GroupEntryChecker(FlowContext context, FlowFacts facts, StateScope surrounding) {

  void check(NodeSite site, Group group) {
    if (!fits(surrounding.state(), group.state(), List.of())) {
      String message = "the surrounding state does not fit the state of " + site.name();
      context.error(SCHEMA_SAFETY, site.path().field("state"), message, site.name());
    }
  }

  private boolean fits(PayloadType declared, PayloadType wanted, List<String> walked) {
    if (!(declared instanceof RecordType from && wanted instanceof RecordType to)) {
      return context.types().fits(declared, wanted);
    }
    for (var field : to.fields().entrySet()) {
      Field given = from.fields().get(field.getKey());
      List<String> path = new ArrayList<>(walked);
      path.add(field.getKey());
      if (given == null
          ? field.getValue().required()
          : !fits(given, field.getValue(), new FieldPath(path))) {
        return false;
      }
    }
    return true;
  }

  private boolean fits(Field declared, Field wanted, FieldPath path) {
    PayloadType known = context.definitions().typeOf(path, facts);
    if (known != null && context.types().fits(known, wanted.type())) {
      return true;
    }
    boolean present = declared.required() || known != null;
    StateScope.Slots slots = surrounding.slotsWith(path).orElse(null);
    if (slots != null) {
      // Groups in a map's body declare the whole array, whatever the item has put in its slot.
      known = context.definitions().typeAt(slots.mark(), path, facts);
    }
    if (known != null) {
      return context.types().fits(known, wanted.type());
    }
    return (present || !wanted.required()) && fits(declared.type(), wanted.type(), path.segments());
  }
}
