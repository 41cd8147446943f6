package dev.docket.internal.blueprint.template;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says where in a template's HTML each offset is, as an HTML tokenizer would read it. Elements
 * under which a tokenizer changes its rules are refused, except {@code style} and {@code title}.
 */
final class HtmlContexts {
  private static final Set<String> REFUSED_ELEMENTS =
      Set.of(
          "script",
          "noscript",
          "iframe",
          "noframes",
          "object",
          "embed",
          "noembed",
          "svg",
          "math",
          "form",
          "textarea",
          "xmp",
          "plaintext");
  private static final Set<String> TEXT_ATTRIBUTES =
      Set.of(
          "alt",
          "title",
          "aria-label",
          "class",
          "id",
          "lang",
          "dir",
          "datetime",
          "width",
          "height",
          "colspan",
          "rowspan",
          "start",
          "value");
  private static final String SPACE = " \\t\\n\\f\\r";
  private static final Pattern TAG_NAME = Pattern.compile("</?([A-Za-z][^" + SPACE + "/>]*)");
  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          "[_/]*+([^_/>][^_/>=]*+)(?:[_]*+=[_]*+(\"[^\"]*+\"|'[^']*+'|(?![\"'])[^_>]*+|[\"']))?"
              .replace("_", SPACE));
  private static final Pattern TAG_END = Pattern.compile("[" + SPACE + "/]*+>");
  private static final Pattern COMMENT =
      Pattern.compile("(?s)<!--(?:-?>|.*?--!?>)|<(?!!--)[!?/][^>]*+>");

  enum Kind {
    TEXT("text"),
    TITLE("the title"),
    ATTRIBUTE("an attribute"),
    TAG("an HTML tag, outside an attribute's quotes"),
    COMMENT("an HTML comment"),
    STYLE("a style sheet");

    final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  /** A stretch of one kind. Only an attribute has an element and a name. */
  record Context(Kind kind, int start, String element, String attribute) {
    /** Whether leaving out or repeating what lies between the two keeps the rest in its place. */
    boolean continues(Context earlier) {
      return equals(earlier) || (kind == Kind.TEXT && earlier.kind == Kind.TEXT);
    }
  }

  private final String html;
  private final NavigableMap<Integer, Context> contexts = new TreeMap<>();

  /** The template's own tags must be masked by letters. */
  HtmlContexts(String html) {
    this.html = html;
    mark(Kind.TEXT, 0);
    for (int at = html.indexOf('<'); at >= 0; at = html.indexOf('<', at)) {
      Matcher name = from(TAG_NAME, at);
      if (name.lookingAt()) {
        at = element(name);
      } else if (at + 1 < html.length() && "!?/".indexOf(html.charAt(at + 1)) >= 0) {
        mark(Kind.COMMENT, at);
        at = end(COMMENT, at, at, "comment");
      } else if (++at == html.length()) {
        throw new TemplateException(at - 1, "This HTML tag is never closed.");
      }
      mark(Kind.TEXT, at);
    }
  }

  Context at(int offset) {
    return requireNonNull(contexts.floorEntry(offset)).getValue();
  }

  /** How a value at this offset is written. Throws if no escaping would keep it text. */
  Escaping escapingAt(int offset) {
    Context context = at(offset);
    return switch (context.kind()) {
      case TEXT -> Escaping.TEXT;
      case TITLE -> Escaping.ATTRIBUTE;
      case ATTRIBUTE -> inAttribute(context, offset);
      case TAG, COMMENT, STYLE ->
          throw new TemplateException(
              offset, "A value cannot stand in " + context.kind().description + ".");
    };
  }

  private Escaping inAttribute(Context context, int offset) {
    String name = context.attribute();
    if (TEXT_ATTRIBUTES.contains(name)) {
      return Escaping.ATTRIBUTE;
    }
    boolean isLink = context.element().equals("a") && name.equals("href");
    if (!isLink && !(context.element().equals("img") && name.equals("src"))) {
      throw new TemplateException(
          offset,
          "A value cannot stand in '%s' of <%s>, where it could act as more than text.%s"
              .formatted(
                  name, context.element(), name.equals("style") ? " Put it in 'class'." : ""));
    }
    if (offset == context.start()) {
      return isLink ? Escaping.LINK : Escaping.IMAGE;
    }
    if (html.charAt(context.start()) != TemplateParser.VALUE_MASK
        && html.charAt(context.start()) != '#'
        && !from(Escaping.LINK_START, context.start()).lookingAt()) {
      throw new TemplateException(
          offset,
          "An address with a value in it must start with a value, https://, http://, mailto:, tel: or #.");
    }
    return Escaping.URL_PART;
  }

  /** Reads a tag, and the content of a style sheet or title. Returns where text resumes. */
  private int element(Matcher tag) {
    int start = tag.start();
    String element = tag.group(1).toLowerCase(Locale.ROOT);
    if (REFUSED_ELEMENTS.contains(element)) {
      throw new TemplateException(
          start, "A template cannot hold <" + element + ">, which mail and PDF do not show.");
    }
    mark(Kind.TAG, start);
    int at = tag.end();
    for (Matcher each = from(ATTRIBUTE, at); each.lookingAt(); each = from(ATTRIBUTE, at)) {
      at = each.end();
      String value = each.group(2);
      if (value != null && (value.startsWith("\"") || value.startsWith("'"))) {
        if (value.length() == 1) {
          throw new TemplateException(each.start(2), "This quote is never closed.");
        }
        int inside = each.start(2) + 1;
        String name = each.group(1).toLowerCase(Locale.ROOT);
        contexts.put(inside, new Context(Kind.ATTRIBUTE, inside, element, name));
        mark(Kind.TAG, at - 1);
      }
    }
    at = end(TAG_END, at, start, "tag");
    if (html.charAt(start + 1) == '/' || !(element.equals("style") || element.equals("title"))) {
      return at;
    }
    mark(element.equals("style") ? Kind.STYLE : Kind.TITLE, at);
    var content = Pattern.compile("(?is).*?(?=</" + element + "[" + SPACE + "/>])");
    return end(content, at, start, element);
  }

  private int end(Pattern rest, int at, int start, String what) {
    Matcher matcher = from(rest, at);
    if (!matcher.lookingAt()) {
      throw new TemplateException(start, "This HTML " + what + " is never closed.");
    }
    return matcher.end();
  }

  private Matcher from(Pattern pattern, int at) {
    return pattern.matcher(html).region(at, html.length());
  }

  private void mark(Kind kind, int start) {
    contexts.put(start, new Context(kind, start, "", ""));
  }
}
