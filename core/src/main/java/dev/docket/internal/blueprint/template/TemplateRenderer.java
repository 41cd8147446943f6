package dev.docket.internal.blueprint.template;

import dev.docket.internal.blueprint.template.Template.Node;
import dev.docket.internal.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Renders a template once. Nested sections multiply, so both work and output are bounded. */
final class TemplateRenderer {
  static final int MAX_CHARACTERS = 4_000_000;
  static final int MAX_STEPS = 1_000_000;

  private final StringBuilder html = new StringBuilder();

  /** The values of the open sections, innermost first, and then the data. */
  private final Deque<JsonNode> scopes = new ArrayDeque<>();

  private int steps;

  TemplateRenderer(JsonNode data) {
    scopes.push(data);
  }

  String render(Template template) {
    write(template.nodes());
    return html.toString();
  }

  private void write(List<Node> nodes) {
    steps += 1 + nodes.size();
    if (steps > MAX_STEPS) {
      throw new TemplateException(0, "It takes more than " + MAX_STEPS + " steps.");
    }
    for (Node node : nodes) {
      if (node instanceof Template.Markup markup) {
        append(markup.html());
      } else if (node instanceof Template.Value value) {
        append(value.escaping().apply(text(value)));
      } else if (node instanceof Template.Section section) {
        write(section);
      } else if (node instanceof Template.Partial partial) {
        write(partial.template().nodes());
      }
    }
  }

  private void write(Template.Section section) {
    JsonNode value = find(section.path());
    if (section.inverted()) {
      write(isEmpty(value) ? section.body() : List.of());
    } else if (!isEmpty(value)) {
      for (JsonNode item : value.isArray() ? value : List.of(value)) {
        scopes.push(item);
        write(section.body());
        scopes.pop();
      }
    }
  }

  private static boolean isEmpty(JsonNode value) {
    return value.isContainer()
        ? value.isEmpty()
        : value.isBoolean() ? !value.booleanValue() : value.asString("").isEmpty();
  }

  private String text(Template.Value tag) {
    JsonNode value = find(tag.path());
    if (value.isContainer()) {
      throw error(tag, "is a list or a map");
    }
    String text = value.asString("");
    return text.isEmpty()
        ? text
        : tag.format().apply(text).orElseThrow(() -> error(tag, "does not suit its format"));
  }

  private static TemplateException error(Template.Value tag, String fault) {
    String name = tag.path().isEmpty() ? "." : String.join(".", tag.path());
    return new TemplateException(tag.offset(), "{{" + name + "}} " + fault + ".");
  }

  private JsonNode find(List<String> path) {
    for (JsonNode value : scopes) {
      if (path.isEmpty() || value.has(path.get(0))) {
        for (String step : path) {
          value = value.path(step);
        }
        return value.isNull() ? Json.NODES.missingNode() : value;
      }
    }
    return Json.NODES.missingNode();
  }

  private void append(String text) {
    if (html.length() + text.length() > MAX_CHARACTERS) {
      throw new TemplateException(0, "It gives more than " + MAX_CHARACTERS + " characters.");
    }
    html.append(text);
  }
}
