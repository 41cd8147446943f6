package dev.docket.internal.delivery.adapter;

import java.util.Set;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;

/** Writes HTML as text: a line for each block or row, and a link's address after its text. */
final class PlainText implements NodeVisitor {
  private static final Set<String> PARAGRAPHS =
      Set.of("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "blockquote", "hr");

  private final StringBuilder text = new StringBuilder();

  static String of(String html) {
    var visitor = new PlainText();
    Jsoup.parse(html).body().traverse(visitor);
    return visitor.text.toString().strip();
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof TextNode words) {
      boolean afterSpace = text.isEmpty() || Character.isWhitespace(text.charAt(text.length() - 1));
      text.append(afterSpace ? words.text().stripLeading() : words.text());
    } else if (node instanceof Element element) {
      separate(element);
      text.append(
          switch (element.normalName()) {
            case "br" -> "\n";
            case "li" -> "- ";
            case "img" -> element.attr("alt");
            case "td", "th" -> element.previousElementSibling() == null ? "" : " | ";
            default -> "";
          });
    }
  }

  @Override
  public void tail(Node node, int depth) {
    if (node instanceof Element element) {
      String address = element.attr("href");
      if (address.startsWith("http") && !address.equals(element.text())) {
        text.append(" <").append(address).append('>');
      }
      separate(element);
    }
  }

  /** Ends the line at a block's edge, and leaves an empty one at a paragraph's. */
  private void separate(Element element) {
    String name = element.normalName();
    if (!element.isBlock() || name.equals("br")) {
      return;
    }
    int breaks = PARAGRAPHS.contains(name) ? 2 : name.equals("td") || name.equals("th") ? 0 : 1;
    while (!text.isEmpty() && Character.isWhitespace(text.charAt(text.length() - 1))) {
      if (text.charAt(text.length() - 1) == '\n') {
        breaks =
            Math.max(breaks, text.length() > 1 && text.charAt(text.length() - 2) == '\n' ? 2 : 1);
      }
      text.setLength(text.length() - 1);
    }
    text.append("\n".repeat(breaks));
  }
}
