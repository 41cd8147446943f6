package dev.docket.link;

import dev.docket.blueprint.FieldType;
import dev.docket.expression.Expression;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FieldPart;
import java.util.List;

/**
 * Checks that an expression reads only an instance's own fields. Docket evaluates such an
 * expression again only when that instance changes, so anything that it read elsewhere could go
 * stale unnoticed.
 */
final class OwnReads {
  private final Outline outline;

  OwnReads(Outline outline) {
    this.outline = outline;
  }

  /**
   * Reports each path from the variable that leaves the instance.
   *
   * @param members whether the own fields of its collections' members may be read too
   */
  void check(Compiled compiled, String variable, EntityPart entity, boolean members) {
    for (List<String> steps : pathsFrom(compiled.expression(), variable)) {
      follow(compiled, entity, steps, members);
    }
  }

  /** Each path that starts at the variable, as its steps after it. */
  static List<List<String>> pathsFrom(Expression expression, String variable) {
    return expression.paths().stream()
        .filter(path -> path.startsWith(variable + "."))
        .sorted()
        .map(path -> List.of(path.substring(variable.length() + 1).split("\\.", -1)))
        .toList();
  }

  private void follow(Compiled compiled, EntityPart entity, List<String> steps, boolean members) {
    FieldPart field = steps.isEmpty() ? null : entity.fields().get(steps.get(0));
    if (field == null) {
      return;
    }
    String place = compiled.sight().place();
    if (field.members() != null && members) {
      follow(compiled, outline.entity(field.members()), steps.subList(1, steps.size()), false);
    } else if (field.members() != null) {
      compiled.fault(
          compiled.offsetOf(field.name()),
          "%s cannot read the collection '%s'. Read a count or a sum of it."
              .formatted(place, field.name()));
    } else if (field.type() instanceof FieldType.Ref
        && steps.size() > 1
        && !steps.get(1).equals("id")) {
      compiled.fault(
          compiled.offsetOf(steps.get(1)),
          "%s reads only an instance's own fields: of the ref '%s', only its id."
              .formatted(place, field.name()));
    }
  }
}
