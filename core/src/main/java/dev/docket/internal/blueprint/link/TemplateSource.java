package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A template's place in the source, for reporting a position inside it. */
public record TemplateSource(Declaration module, SourceNode.Entry entry) {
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

  public void error(int offset, String message, @Nullable String suggestion) {
    module.errorInText(entry.value(), offset, name(), message, suggestion);
  }
}
