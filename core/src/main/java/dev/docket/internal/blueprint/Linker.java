package dev.docket.internal.blueprint;

import dev.docket.internal.blueprint.check.DeploymentChecks;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.LocatedExpression;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.blueprint.source.SourceError;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Turns a program's source into an {@link EffectiveBlueprint}. A new program is compiled and must
 * then pass the {@link DeploymentChecks}. A stored revision is only compiled. Safe to share between
 * threads.
 */
public record Linker(Installed installed) {

  /** Links a program that is to be deployed, and reports all its errors at once. */
  public LinkResult link(ProgramSource source) {
    return link(ParsedSource.of(source), program -> DeploymentChecks.run(program, installed));
  }

  /** Compiles a program for its types alone, so its adapters need not be installed. */
  public static LinkResult compile(ProgramSource source) {
    return link(ParsedSource.of(source), program -> {});
  }

  /**
   * Links a stored {@link EffectiveBlueprint#source} again, whatever is installed or checked now.
   * The JSON must have kept the order of its keys, which is the order of rules.
   */
  public static EffectiveBlueprint relink(JsonNode source) {
    return link(ParsedSource.ofStored(source), program -> {}).orElseThrow();
  }

  /** For each function of a stored program, the tokens of the declarations that call it. */
  public static Map<String, Set<String>> callers(JsonNode source) {
    Map<String, Set<String>> callers = new HashMap<>();
    link(
        ParsedSource.ofStored(source),
        program -> {
          for (LocatedExpression each : program.expressions().all()) {
            for (DeclaredFunction called : each.expression().functions()) {
              callers.computeIfAbsent(called.token(), key -> new TreeSet<>()).add(each.token());
            }
          }
        });
    return callers;
  }

  private static LinkResult link(ParsedSource source, Consumer<CompiledProgram> checks) {
    var diagnostics = new LinkDiagnostics(source);
    try {
      source.errors().forEach(error -> diagnostics.error(error.position(), "", error.message()));
      // With part of the text unread, every name that it declares would be an error too.
      if (source.errors().stream().anyMatch(SourceError::fatal)) {
        return new LinkResult.Refused(diagnostics.errors());
      }
      var program = CompiledProgram.compile(source.root(), diagnostics);
      checks.accept(program);
      return diagnostics.hasNoErrors()
          ? new LinkResult.Linked(program.toBlueprint(), diagnostics.warnings())
          : new LinkResult.Refused(diagnostics.errors());
    } catch (LinkDiagnostics.LimitExceeded stopped) {
      return new LinkResult.Refused(diagnostics.errors());
    }
  }
}
