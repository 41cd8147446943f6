package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Links the checks that several actions share: a module's policies and an entity's guards. Each is
 * compiled for every action that it applies to, whose input it may read.
 */
final class GuardAndPolicyLinker {
  private static final Pattern TESTED_INPUT =
      Pattern.compile("\\bhas\\(\\s*input\\.(\\w+)|\\binput\\.(\\w+)\\s*[=!]=\\s*null\\b");

  private final LinkContext context;
  private final Set<String> inputNames = new HashSet<>();
  private final Map<String, Declaration> policies = new LinkedHashMap<>();
  private final Map<String, List<Guard>> guards = new HashMap<>();

  private record Guard(Declaration declared, Set<String> except) {}

  GuardAndPolicyLinker(LinkContext context) {
    this.context = context;
    for (ActionSymbol action : context.symbols().actions().values()) {
      inputNames.addAll(action.inputs().keySet());
    }
    for (Declaration module : context.symbols().modules().values()) {
      module.children("policies").forEach(this::addPolicy);
    }
    for (EntitySymbol entity : context.symbols().entities().values()) {
      guards.put(
          entity.name(),
          entity.declared().children("guards").stream()
              .map(guard -> guard(guard, entity))
              .toList());
    }
  }

  List<Policy> policies(ActionSymbol action) {
    Declaration declared = action.declared();
    return declared.strings("policies").stream()
        .flatMap(name -> Stream.ofNullable(ErrorCatalog.lookUp(policies, name, declared, "policy")))
        .flatMap(policy -> policy(policy, action))
        .toList();
  }

  List<Check> guards(ActionSymbol action) {
    return guards.getOrDefault(action.entity().name(), List.of()).stream()
        .filter(guard -> !guard.except().contains(action.name()))
        .flatMap(guard -> check(guard.declared(), action, ErrorCode.RULE_FAILED))
        .toList();
  }

  private void addPolicy(Declaration policy) {
    policies.put(policy.token(), policy);
    context.errorCatalog().errorOf(policy, ErrorCode.POLICY_DENIED);
    if (policy.has("use")) {
      policy.forbid("cannot stand beside 'use'", "check");
    } else if (!policy.mentions("use")) {
      policy.require("check");
      policy.forbid("goes with 'use'", "with");
    }
  }

  private Stream<Policy> policy(Declaration policy, ActionSymbol action) {
    String binding = policy.string("use");
    if (binding == null) {
      return check(policy, action, ErrorCode.POLICY_DENIED).map(Policy.Inline::new);
    }
    JsonNode with = requireNonNullElse(policy.value("with"), Json.object());
    var canonical = (ObjectNode) Json.parse(CanonicalJson.text(with));
    Problem error = context.errorCatalog().errorOf(policy, ErrorCode.POLICY_DENIED);
    return Stream.of(new Policy.External(policy.token(), binding, canonical, error));
  }

  private Guard guard(Declaration guard, EntitySymbol entity) {

    context.errorCatalog().errorOf(guard, ErrorCode.RULE_FAILED);
    Set<String> except = new HashSet<>();
    for (SourceString name : guard.strings("except")) {
      ActionSymbol action = context.actionNames().resolve(name, guard, entity.name());
      if (action != null && !action.entity().name().equals(entity.name())) {
        guard.error(name.position(), name.quoted() + " is not an action of " + entity.name() + ".");
      } else if (action != null) {
        except.add(action.name());
        if (action.imports()) {
          except.add(action.facet().token() + "." + ActionDeclaration.IMPORT_REFS);
        }
      }
    }
    return new Guard(guard, except);
  }

  private Stream<Check> check(Declaration declared, ActionSymbol action, ErrorCode fallback) {
    return context.check(declared, scope(declared, action), null, fallback);
  }

  /** A check that asks whether an input is there may also apply to actions that never take it. */
  private ExpressionScope scope(Declaration check, ActionSymbol action) {
    List<String> lacking =
        TESTED_INPUT
            .matcher(requireNonNullElse(check.string("check"), ""))
            .results()
            .map(found -> requireNonNullElse(found.group(1), found.group(2)))
            .filter(name -> inputNames.contains(name) && !action.inputs().containsKey(name))
            .distinct()
            .toList();
    ExpressionScope scope = ExpressionScope.guardOrPolicy(action);
    return lacking.isEmpty()
        ? scope
        : scope.with("input", context.structs().inputWith(action, lacking));
  }
}
