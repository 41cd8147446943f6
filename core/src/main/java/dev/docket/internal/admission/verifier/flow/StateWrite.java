package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.FieldPath;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One write to the state. It replaces whatever is known of paths that overlap its target.
 *
 * @param type the type of the source, or null if nothing is known of the new value
 * @param defines whether the source is sure to hold a value
 * @param pars the pars, by id, that must not be suspect for this write to be relied on
 */
record StateWrite(
    FieldPath target, @Nullable PayloadType type, boolean defines, Set<Integer> pars) {
  static StateWrite erasing(FieldPath target) {
    return new StateWrite(target, null, false, Set.of());
  }

  /** What this write amounts to at a path at or below its target. */
  StateWrite at(FieldPath path) {
    if (path.length() == target.length()) {
      return this;
    }
    Field field =
        type == null
            ? null
            : SubtypeChecker.find(type, path.segments().subList(target.length(), path.length()));
    return field == null
        ? new StateWrite(path, null, false, pars)
        : new StateWrite(path, field.type(), defines && field.required(), pars);
  }

  /** A write depends on the innermost par that made it, and on no par further out. */
  StateWrite madeIn(NodeSite par) {
    return pars.isEmpty() ? new StateWrite(target, type, defines, Set.of(par.id())) : this;
  }
}
