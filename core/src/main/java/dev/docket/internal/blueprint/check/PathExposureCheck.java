package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import java.util.List;

/**
 * Warns where a projection's path shows a role a row that the target's own projections hide from
 * it. A path is read under its own projection's roles and {@code where} alone.
 */
record PathExposureCheck(CompiledProgram program) {
  void run() {
    for (Entity entity : program.entities().values()) {
      for (Declaration declared :
          program.symbols().entity(entity.name()).declared().children("projections")) {
        Projection projection = requireNonNull(entity.projections().get(declared.name()));
        // A report is meant to sum up rows that its readers cannot see.
        if (projection.report() == null) {
          declared.strings("fields").forEach(path -> check(entity, projection, path));
        }
      }
    }
  }

  /** Reports the first instance on the way that is hidden. A ref holds its target's id itself. */
  private void check(Entity entity, Projection projection, SourceString path) {
    List<String> steps = List.of(path.text().replaceFirst("\\.id$", "").split("\\.", -1));
    Entity target = entity;
    for (int hops = 1; hops < steps.size(); hops++) {
      Field ref = target.field(steps.get(hops - 1));
      target = requireNonNull(program.entities().get(((FieldType.Ref) ref.type()).to()));
      List<String> roles = hiddenFrom(projection, String.join(".", steps.subList(0, hops)), target);
      if (!roles.isEmpty()) {
        program
            .diagnostics()
            .warn(
                path.position(),
                projection.token(),
                "%s can show %s a row of %s that none of that entity's projections shows them. Narrow this projection, or add one there that shows those rows."
                    .formatted(
                        path.quoted(),
                        roles.contains(Roles.ANYONE) ? "any caller" : String.join(" and ", roles),
                        target.name()));
        return;
      }
    }
  }

  /** The built-in auditor reads every row. */
  private List<String> hiddenFrom(Projection projection, String refPath, Entity target) {
    return projection.roles().stream()
        .filter(role -> !role.equals(Roles.AUDITOR))
        .filter(
            role ->
                !new FilterImplication(role, refPath)
                    .holds(
                        projection.where(),
                        target.projections().values().stream()
                            .filter(own -> own.report() == null)
                            .filter(
                                own ->
                                    own.roles().contains(role)
                                        || own.roles().contains(Roles.ANYONE))
                            .toList()))
        .toList();
  }
}
