package dev.docket.internal.blueprint.template;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * A parsed template, safe to share between threads.
 *
 * @param tags how many tags it has, with those of its partials counted at each use
 * @param depth how deep its sections and partials nest
 */
public record Template(String name, List<Node> nodes, int tags, int depth) {
  /** A piece of a template. An offset counts from the start of the template's text. */
  public sealed interface Node {}

  /** The author's own HTML. */
  public record Markup(String html) implements Node {}

  /** {@code {{a.b}}} or {@code {{a.b | number}}}. The path of {@code {{.}}} is empty. */
  public record Value(
      List<String> path, int offset, Function<String, Optional<String>> format, Escaping escaping)
      implements Node {}

  /** {@code {{#a}}}, or {@code {{^a}}} if inverted. */
  public record Section(List<String> path, int offset, boolean inverted, List<Node> body)
      implements Node {}

  /** {@code {{> name}}}. */
  public record Partial(Template template) implements Node {}

  /** Finds the template that a partial names, or throws {@link TemplateException}. */
  public interface Partials {
    Template named(String name, int offset);
  }

  /** Throws {@link TemplateException} at the first error. */
  public static Template parse(String name, String text, LocalFormats formats, Partials partials) {
    return new TemplateParser(text, formats, partials).parse(name);
  }

  /** Throws {@link TemplateException} past a limit, or for a value that a tag cannot show. */
  public String render(JsonNode data) {
    return new TemplateRenderer(data).render(this);
  }
}
