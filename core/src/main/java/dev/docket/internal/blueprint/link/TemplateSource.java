package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A template's place in the source, for reporting a position inside it. */
public record TemplateSource(Declaration module, SourceNode.Entry entry) {
  private static final int MAX_WARNINGS = 10;

  /** Every template of a program, by {@code module.name}. */
  public static Map<String, TemplateSource> byName(SymbolTable symbols) {
    Map<String, TemplateSource> sources = new TreeMap<>();
    for (Declaration module : symbols.modules().values()) {
      for (SourceNode.Entry entry : module.entries("templates")) {
        var source = new TemplateSource(module, entry);
        sources.put(source.name(), source);
      }
    }
    return sources;
  }

  String name() {
    return module.name() + "." + entry.key();
  }

  /** Warns of each place where the pattern occurs in the text. */
  public void warnAt(Pattern pattern, String message, LinkDiagnostics diagnostics) {
    if (entry.value() instanceof SourceNode.Scalar text) {
      pattern
          .matcher(text.value().asString(""))
          .results()
          .limit(MAX_WARNINGS)
          .forEach(
              found -> diagnostics.warn(diagnostics.locate(text, found.start()), name(), message));
    }
  }

  public void error(int offset, String message, @Nullable String suggestion) {
    module.errorInText(entry.value(), offset, name(), message, suggestion);
  }
}
