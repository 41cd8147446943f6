package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.template.LocalFormats;
import dev.docket.internal.blueprint.template.Template;
import dev.docket.internal.blueprint.template.TemplateException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the modules' templates, and finds the one that an effect or a partial names. */
final class TemplateLinker {
  /** Bounds the recursion, which reaches a chain's end before its depth is known. */
  private static final int MAX_PARTIAL_CHAIN = 64;

  private final LocalFormats formats;
  private final Map<String, TemplateSource> sources;
  private final Map<String, Template> parsed = new HashMap<>();
  private final Set<String> parsing = new HashSet<>();

  TemplateLinker(SymbolTable symbols, LocalFormats formats) {
    this.formats = formats;
    sources = TemplateSource.byName(symbols);
    sources.values().forEach(this::parse);
  }

  @Nullable Template of(Declaration effect) {
    SourceString name = effect.text("template");
    return name == null ? null : ErrorCatalog.lookUp(parsed, name, effect, "template");
  }

  /** An invalid template is reported, and then counts as empty. */
  private Template parse(TemplateSource source) {
    String name = source.name();
    Template template = parsed.get(name);
    if (template == null) {
      parsing.add(name);
      try {
        template =
            Template.parse(
                name, text(source), formats, (other, offset) -> partial(source, other, offset));
      } catch (TemplateException invalid) {
        source.error(invalid.offset(), String.valueOf(invalid.getMessage()), invalid.suggestion());
        template = new Template(name, List.of(), 0, 0);
      }
      parsing.remove(name);
      parsed.put(name, template);
    }
    return template;
  }

  private static String text(TemplateSource source) {
    SourceNode node = source.entry().value();
    SourceString text = SourceString.of(node);
    if (text == null) {
      throw new TemplateException(0, "A template is text. Write it as a block, after |.");
    }
    return text.text();
  }

  private Template partial(TemplateSource in, String name, int offset) {
    String module = in.module().name() + ".";
    TemplateSource source = sources.get(name.contains(".") ? name : module + name);
    if (source == null) {
      List<String> known =
          sources.keySet().stream()
              .map(each -> each.startsWith(module) ? each.substring(module.length()) : each)
              .toList();
      throw new TemplateException(
          offset, "Unknown template '" + name + "'.", Spelling.nearest(name, known));
    }
    if (parsing.contains(source.name()) || parsing.size() > MAX_PARTIAL_CHAIN) {
      throw new TemplateException(offset, "Partials include each other in a circle, or too deep.");
    }
    return parse(source);
  }
}
