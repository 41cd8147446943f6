package dev.docket.internal.blueprint.template;

import dev.docket.internal.blueprint.template.HtmlContexts.Context;
import dev.docket.internal.blueprint.template.HtmlContexts.Kind;
import dev.docket.internal.blueprint.template.Template.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses one template. Stored revisions are parsed again, so this may come to accept more, but
 * never less.
 */
final class TemplateParser {
  static final int MAX_TAGS = 10_000;
  static final int MAX_DEPTH = 32;

  /** Letters, so that a tag after {@code <} reads as an element's name. */
  static final char VALUE_MASK = 'Q';

  private static final char OTHER_MASK = 'Z';
  private static final char VALUE = ' ';
  private static final Pattern NAME = Pattern.compile("\\.|[\\w-]{1,128}(\\.[\\w-]{1,128}){0,31}");

  /** A tag: its sigil, or {@link #VALUE}, its name, and the name of a value's format. */
  private record Tag(char sigil, String name, @Nullable String format, int start, int end) {
    List<String> path() {
      return name.equals(".") ? List.of() : List.of(name.split("\\.", -1));
    }
  }

  private record OpenSection(Tag tag, Context context, List<Node> siblings) {}

  private final String text;
  private final LocalFormats formats;
  private final Template.Partials partials;
  private final Deque<OpenSection> open = new ArrayDeque<>();
  private List<Node> nodes = new ArrayList<>();
  private int count;
  private int depth;

  TemplateParser(String text, LocalFormats formats, Template.Partials partials) {
    this.formats = formats;
    this.text = text;
    this.partials = partials;
  }

  Template parse(String name) {
    List<Tag> tags = tags();
    var html = new HtmlContexts(masked(tags));
    int done = 0;
    for (Tag tag : tags) {
      addMarkup(done, tag.start());
      done = tag.end();
      switch (tag.sigil()) {
        case '#', '^' -> openSection(tag, html.at(tag.start()));
        case '/' -> closeSection(tag, html.at(tag.start()));
        case '>' -> addPartial(tag, html.at(tag.start()));
        case VALUE ->
            nodes.add(
                new Template.Value(
                    tag.path(), tag.start(), format(tag), html.escapingAt(tag.start())));
        default -> {}
      }
      checkLimits(tag);
    }
    addMarkup(done, text.length());
    if (!open.isEmpty()) {
      Tag unclosed = open.element().tag();
      throw error(unclosed, "This section needs {{/" + unclosed.name() + "}}.");
    }
    return new Template(name, List.copyOf(nodes), count, depth);
  }

  private List<Tag> tags() {
    List<Tag> tags = new ArrayList<>();
    for (int at = text.indexOf("{{"); at >= 0; at = text.indexOf("{{", at)) {
      int close = text.indexOf("}}", at);
      if (close < 0) {
        throw new TemplateException(at, "This tag needs }}.");
      }
      tags.add(tag(text.substring(at + 2, close).strip(), at, close + 2));
      at = close + 2;
    }
    return tags;
  }

  private static Tag tag(String content, int start, int end) {
    if (content.startsWith("{") || content.startsWith("&")) {
      throw new TemplateException(
          start, "A value is always escaped. Write {{name}}, and keep markup in the template.");
    }
    boolean hasSigil = !content.isEmpty() && "#^/>!".indexOf(content.charAt(0)) >= 0;
    String[] parts = content.split("\\|", 2);
    var tag =
        hasSigil
            ? new Tag(content.charAt(0), content.substring(1).strip(), null, start, end)
            : new Tag(
                VALUE, parts[0].strip(), parts.length > 1 ? parts[1].strip() : null, start, end);
    if (tag.sigil() != '!' && !NAME.matcher(tag.name()).matches()) {
      throw error(
          tag,
          "A tag holds one name, as in {{total}} or {{#lines}}. Compute values in the effect's payload.");
    }
    return tag;
  }

  private Function<String, Optional<String>> format(Tag tag) {
    if (tag.format() == null) {
      return Optional::of;
    }
    return Optional.ofNullable(formats.byName().get(tag.format()))
        .orElseThrow(() -> error(tag, "The format after | is number or date."));
  }

  /** The text with each tag overwritten, so that only the author's HTML is read as HTML. */
  private String masked(List<Tag> tags) {
    var masked = new StringBuilder(text.replace(VALUE_MASK, Character.toLowerCase(VALUE_MASK)));
    for (Tag tag : tags) {
      for (int at = tag.start(); at < tag.end(); at++) {
        masked.setCharAt(at, tag.sigil() == VALUE ? VALUE_MASK : OTHER_MASK);
      }
    }
    return masked.toString();
  }

  private void addMarkup(int start, int end) {
    if (start < end) {
      nodes.add(new Template.Markup(text.substring(start, end)));
    }
  }

  private void openSection(Tag tag, Context context) {
    if (context.kind() == Kind.TAG || context.kind() == Kind.COMMENT) {
      throw error(tag, "A section cannot start in " + context.kind().description + ".");
    }
    open.push(new OpenSection(tag, context, nodes));
    nodes = new ArrayList<>();
    depth = Math.max(depth, open.size());
  }

  private void closeSection(Tag tag, Context context) {
    OpenSection section = open.poll();
    if (section == null) {
      throw error(tag, "No section is open here.");
    }
    Tag first = section.tag();
    if (!first.name().equals(tag.name())) {
      throw error(tag, "The section that is open here needs {{/" + first.name() + "}}.");
    }
    if (!context.continues(section.context())) {
      String place = section.context().kind().description;
      throw error(tag, "This section starts in " + place + ", and must end there too.");
    }
    var body = List.copyOf(nodes);
    nodes = section.siblings();
    nodes.add(new Template.Section(first.path(), first.start(), first.sigil() == '^', body));
  }

  private void addPartial(Tag tag, Context context) {
    if (context.kind() != Kind.TEXT) {
      throw error(tag, "A partial cannot stand in " + context.kind().description + ".");
    }
    Template partial = partials.named(tag.name(), tag.start());
    nodes.add(new Template.Partial(partial));
    count += partial.tags();
    depth = Math.max(depth, open.size() + 1 + partial.depth());
  }

  private void checkLimits(Tag tag) {
    if (++count > MAX_TAGS) {
      throw error(tag, "A template has at most " + MAX_TAGS + " tags, with its partials'.");
    }
    if (depth > MAX_DEPTH) {
      throw error(tag, "Sections and partials nest at most " + MAX_DEPTH + " deep.");
    }
  }

  private static TemplateException error(Tag tag, String message) {
    return new TemplateException(tag.start(), message);
  }
}
