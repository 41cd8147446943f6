package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.error.Remedy;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ModuleDeclaration;
import dev.docket.internal.blueprint.symbol.ActionNameResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.value.Values;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links the errors that modules declare, with their remedies, and finds the error for each check.
 */
public final class ErrorCatalog {
  public static final List<String> REMEDY_TYPES = List.of("edit", "action", "retry", "contact");
  private static final Map<String, ErrorKind> KINDS =
      Stream.of(ErrorKind.values()).collect(Collectors.toMap(ErrorKind::wireName, kind -> kind));

  private final ActionNameResolver actionNames;
  private final Set<String> editable = new HashSet<>(Set.of("id"));
  private final Map<String, Problem> byToken = new HashMap<>();
  private final Map<String, ModuleDeclaration> modules = new LinkedHashMap<>();

  ErrorCatalog(SymbolTable symbols, ActionNameResolver actionNames) {
    this.actionNames = actionNames;
    symbols.entities().values().forEach(entity -> editable.addAll(entity.fields().keySet()));
    for (ActionSymbol action : symbols.actions().values()) {
      editable.addAll(action.inputs().keySet());
      action
          .inputs()
          .values()
          .forEach(input -> input.declared().walk(row -> editable.add(row.name())));
      action.declared().entries("evidence").forEach(evidence -> editable.add(evidence.key()));
    }
    symbols.modules().values().forEach(this::addModule);
  }

  Map<String, ModuleDeclaration> modules() {
    return Collections.unmodifiableMap(modules);
  }

  /**
   * The error that a failed check returns: the one that it names, or else the default for its
   * stage.
   */
  Problem errorOf(Declaration check, ErrorCode fallback) {
    SourceString code = check.text("error");
    String message = "The check '" + Declaration.asWords(check.name()) + "' did not pass.";
    Problem named = code == null ? null : named(code, check, message);
    return (named == null ? fallback.problem(message) : named).withToken(check.token());
  }

  /**
   * Finds the module's error of this code, or else a built-in one. A check cannot name a built-in
   * error with a 5xx status.
   */
  private @Nullable Problem named(SourceString code, Declaration check, String message) {
    return Stream.of(ErrorCode.values())
        .filter(
            builtIn ->
                builtIn.name().equals(code.text())
                    && !byToken.containsKey(code.qualifiedBy(check.module()).text()))
        .map(builtIn -> builtIn.problem(message))
        .filter(problem -> problem.status() < 500)
        .findFirst()
        .orElseGet(() -> lookUp(byToken, code, check, "error"));
  }

  /** Finds what a module declares, by its own name there or as {@code module.name} elsewhere. */
  static <T> @Nullable T lookUp(
      Map<String, T> byToken, SourceString name, Declaration in, String what) {
    String module = in.module();
    T found = byToken.get(name.qualifiedBy(module).text());
    if (found == null) {
      String implied = name.text().contains(".") ? "" : module + ".";
      List<String> names =
          byToken.keySet().stream()
              .map(token -> token.startsWith(implied) ? token.substring(implied.length()) : token)
              .toList();
      in.reportUnknown(name, what, names);
    }
    return found;
  }

  private void addModule(Declaration module) {
    Map<String, Problem> errors = new LinkedHashMap<>();
    for (Declaration error : module.children("errors")) {
      Problem problem = problem(error);
      errors.put(error.name(), problem);
      byToken.put(error.token(), problem);
    }
    modules.put(
        module.name(),
        new ModuleDeclaration(
            module.name(),
            module.label(),
            module.string("renamedFrom"),
            Collections.unmodifiableMap(errors)));
  }

  private Problem problem(Declaration error) {
    SourceString kind = error.text("kind");
    return new Problem(
        error.name(),
        kind != null && error.checkKnown(kind, "kind", KINDS.keySet())
            ? requireNonNull(KINDS.get(kind.text()))
            : ErrorKind.DOMAIN,
        (int) error.integer("status", 400, 599, 422),
        requireNonNullElse(error.string("message"), Declaration.asWords(error.name()) + "."),
        error.flag("retryable", false),
        error.flag("recoverable", true),
        null,
        Values.EMPTY,
        Map.of(),
        error.children("remedies").stream().flatMap(this::remedy).toList());
  }

  private Stream<Remedy> remedy(Declaration remedy) {
    SourceString type = remedy.text("type");
    if (type == null || !remedy.checkKnown(type, "type of remedy", REMEDY_TYPES)) {
      return Stream.empty();
    }
    SourceString field = detail(remedy, "field", type.text().equals("edit"));
    if (field != null) {
      remedy.checkKnown(field, "field or input", editable);
    }
    SourceString name = detail(remedy, "action", type.text().equals("action"));
    ActionSymbol action = name == null ? null : actionNames.resolve(name, remedy, remedy.module());
    String label = requireNonNullElse(remedy.string("label"), Declaration.asWords(type.text()));
    return Stream.of(
        new Remedy(
            type.text(), label, remedy.string("field"), action == null ? null : action.name()));
  }

  private static @Nullable SourceString detail(Declaration remedy, String key, boolean needed) {
    if (!needed) {
      remedy.forbid("does not apply to a remedy of this type", key);
      return null;
    }
    remedy.require(key);
    return remedy.text(key);
  }
}
