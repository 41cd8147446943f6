package dev.docket.internal.discovery;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.ActionEntry.CheckEntry;
import dev.docket.discovery.ActionEntry.EvidenceEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds a manifest's entries for actions and their inputs. */
record ActionDescriber(EffectiveBlueprint program, VisibilityFilter visibility) {
  ActionEntry describe(
      ActionDeclaration action, @Nullable Boolean available, @Nullable Problem error) {
    return new ActionEntry(
        action.name(),
        action.entity(),
        action.facet(),
        action.name().substring(action.name().lastIndexOf('.') + 1),
        action.kind().name().toLowerCase(Locale.ROOT),
        action.label(),
        action.roles(),
        inputs(action),
        action.from(),
        action.to(),
        LifecycleOutcomes.of(program.entity(action.entity()), action),
        visibility.showsChecks(action) ? checks(action) : List.of(),
        action.evidence().values().stream().map(ActionDescriber::evidence).toList(),
        action.emit().stream().map(ActionDeclaration.Emit::name).toList(),
        action.effects().stream().map(EffectDeclaration::name).toList(),
        List.copyOf(action.output().keySet()),
        available,
        error);
  }

  private List<CheckEntry> checks(ActionDeclaration action) {
    List<CheckEntry> checks = new ArrayList<>();
    Expression allow = action.allow();
    if (allow != null) {
      checks.add(
          new CheckEntry("allow", action.name(), ErrorCode.ACCESS_DENIED.name(), text(allow)));
    }
    for (Policy policy : action.policies()) {
      if (policy instanceof Policy.Inline inline) {
        checks.add(check("policies", inline.check()));
      } else if (policy instanceof Policy.External external) {
        checks.add(new CheckEntry("policies", external.token(), external.error().code(), null));
      }
    }
    action.guards().forEach(guard -> checks.add(check("guards", guard)));
    action.rules().forEach(rule -> checks.add(check("rules", rule)));
    return List.copyOf(checks);
  }

  private CheckEntry check(String stage, Check check) {
    return new CheckEntry(stage, check.token(), check.error().code(), text(check.condition()));
  }

  private @Nullable String text(Expression expression) {
    return visibility.showsSource() ? expression.source() : null;
  }

  private static EvidenceEntry evidence(ActionDeclaration.Evidence evidence) {
    return new EvidenceEntry(
        evidence.name(),
        evidence.token(),
        evidence.mediaTypes(),
        evidence.maxBytes(),
        evidence.when() != null);
  }

  private List<InputEntry> inputs(ActionDeclaration action) {
    List<InputEntry> entries = new ArrayList<>();
    for (Input input : Input.asAuthored(action.inputs())) {
      Field updated =
          action.kind() == ActionDeclaration.Kind.UPDATE
              ? action.fieldOf(program.entity(action.entity()), input.name())
              : null;
      if (updated == null || !updated.immutable() || action.imports()) {
        entries.add(input(input, updated));
      }
    }
    return List.copyOf(entries);
  }

  /**
   * An update keeps a field that is left out, so its input is never required and has no default.
   *
   * @param updated the field that the input sets, if the action is an update
   */
  private InputEntry input(Input input, @Nullable Field updated) {
    return new InputEntry(
        input.name(),
        input.presentation().label(),
        TypeDescriber.describe(input.type()),
        input.type() instanceof FieldType.ListOf list ? item(input, list.item()) : null,
        input.type() instanceof FieldType.RowOf row
            ? Input.asAuthored(row.fields()).stream().map(member -> input(member, null)).toList()
            : List.of(),
        input.presentation().hint(),
        input.presentation().format(),
        input.required() && updated == null,
        !(updated == null ? input.required() : updated.required()),
        List.copyOf(program.personal().subjects(input)),
        TypeDescriber.published(updated == null ? input.defaultValue() : null),
        input.token());
  }

  private InputEntry item(Input list, FieldType type) {
    return input(new Input(list.name(), list.token(), type, list.presentation(), true, null), null);
  }
}
