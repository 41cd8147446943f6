package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Check;
import dev.docket.blueprint.EffectDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Policy;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.Expression;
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

  static ActionEntry describe(
      ActionDeclaration action,
      Entity entity,
      Sight sight,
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
        sight.seesChecks(action) ? checks(action, sight) : List.of(),
        action.evidence().values().stream().map(ActionEntry::describe).toList(),
        action.emit().stream().map(ActionDeclaration.Emit::name).toList(),
        action.effects().stream().map(EffectDeclaration::name).toList(),
        List.copyOf(action.output().keySet()),
        available,
        error);
  }

  private static List<CheckEntry> checks(ActionDeclaration action, Sight sight) {
    List<CheckEntry> checks = new ArrayList<>();
    Expression allow = action.allow();
    if (allow != null) {
      checks.add(
          new CheckEntry(
              "allow", action.name(), ErrorCode.ACCESS_DENIED.name(), text(allow, sight)));
    }
    for (Policy policy : action.policies()) {
      if (policy instanceof Policy.Written written) {
        checks.add(describe("policies", written.check(), sight));
      } else if (policy instanceof Policy.Bound bound) {
        checks.add(new CheckEntry("policies", bound.token(), bound.error().code(), null));
      }
    }
    action.guards().forEach(guard -> checks.add(describe("guards", guard, sight)));
    action.rules().forEach(rule -> checks.add(describe("rules", rule, sight)));
    return List.copyOf(checks);
  }

  private static CheckEntry describe(String stage, Check check, Sight sight) {
    return new CheckEntry(
        stage, check.token(), check.error().code(), text(check.condition(), sight));
  }

  private static EvidenceEntry describe(ActionDeclaration.Evidence evidence) {
    return new EvidenceEntry(
        evidence.name(),
        evidence.token(),
        evidence.mediaTypes(),
        evidence.maxBytes(),
        evidence.when() != null);
  }

  private static @Nullable String text(Expression expression, Sight sight) {
    return sight.seesSource() ? expression.source() : null;
  }
}
