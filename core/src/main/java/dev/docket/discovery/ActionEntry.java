package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.discovery.VisibilityFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An action, as a form and a button need it.
 *
 * @param action {@code module.entity.facet.action}
 * @param kind {@code create}, {@code update}, {@code delete} or {@code domain}
 * @param available in capabilities only: whether every check that needs no payload passes now
 * @param error why not
 */
public record ActionEntry(
    String action,
    String entity,
    String facet,
    String name,
    String kind,
    String label,
    List<String> roles,
    List<InputEntry> inputs,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> from,
    @Nullable String to,
    List<CheckEntry> checks,
    List<EvidenceEntry> evidence,
    List<String> events,
    List<String> effects,
    List<String> output,
    @Nullable Boolean available,
    @Nullable Problem error) {
  /**
   * A condition that the program puts on the action.
   *
   * @param error the code that its failure gives
   */
  public record CheckEntry(String stage, String token, String error, @Nullable String expression) {}

  /**
   * A document to upload. No media types means any.
   *
   * @param conditional whether it is required only in some cases, which a preflight tells
   */
  public record EvidenceEntry(
      String name, String token, List<String> mediaTypes, long maxBytes, boolean conditional) {}

  public static ActionEntry describe(
      ActionDeclaration action,
      Entity entity,
      VisibilityFilter visibility,
      @Nullable Boolean available,
      @Nullable Problem error) {
    return new ActionEntry(
        action.name(),
        action.entity(),
        action.facet(),
        action.name().substring(action.name().lastIndexOf('.') + 1),
        action.kind().name().toLowerCase(Locale.ROOT),
        action.label(),
        action.roles(),
        InputEntry.describe(action, entity),
        action.from(),
        action.to(),
        visibility.showsChecks(action) ? checks(action, visibility) : List.of(),
        action.evidence().values().stream().map(ActionEntry::describe).toList(),
        action.emit().stream().map(ActionDeclaration.Emit::name).toList(),
        action.effects().stream().map(EffectDeclaration::name).toList(),
        List.copyOf(action.output().keySet()),
        available,
        error);
  }

  private static List<CheckEntry> checks(ActionDeclaration action, VisibilityFilter visibility) {
    List<CheckEntry> checks = new ArrayList<>();
    Expression allow = action.allow();
    if (allow != null) {
      checks.add(
          new CheckEntry(
              "allow", action.name(), ErrorCode.ACCESS_DENIED.name(), text(allow, visibility)));
    }
    for (Policy policy : action.policies()) {
      if (policy instanceof Policy.Inline written) {
        checks.add(describe("policies", written.check(), visibility));
      } else if (policy instanceof Policy.External bound) {
        checks.add(new CheckEntry("policies", bound.token(), bound.error().code(), null));
      }
    }
    action.guards().forEach(guard -> checks.add(describe("guards", guard, visibility)));
    action.rules().forEach(rule -> checks.add(describe("rules", rule, visibility)));
    return List.copyOf(checks);
  }

  private static CheckEntry describe(String stage, Check check, VisibilityFilter visibility) {
    return new CheckEntry(
        stage, check.token(), check.error().code(), text(check.condition(), visibility));
  }

  private static EvidenceEntry describe(ActionDeclaration.Evidence evidence) {
    return new EvidenceEntry(
        evidence.name(),
        evidence.token(),
        evidence.mediaTypes(),
        evidence.maxBytes(),
        evidence.when() != null);
  }

  private static @Nullable String text(Expression expression, VisibilityFilter visibility) {
    return visibility.showsSource() ? expression.source() : null;
  }
}
