package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.template.LocalFormats;
import dev.docket.internal.blueprint.template.Template;
import dev.docket.internal.blueprint.template.TemplateException;
import dev.docket.internal.json.Json;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

/** Reads what templates give with a real HTML parser. */
class TemplateMarkupTest {
  private static final List<String> PIECES =
      List.of(
          "{{v}}",
          "{{v}}",
          "{{v}}",
          "{{#s}}",
          "{{/s}}",
          "<",
          ">",
          ">",
          "\"",
          "\"",
          "'",
          " ",
          "=",
          "/",
          "<a href=\"",
          "<img src='",
          "<p title=\"",
          "<p ",
          "onclick=",
          "style=",
          "\">",
          "<style>",
          "</style>",
          "<title>",
          "</title>",
          "<!--",
          "-->",
          "<!",
          "</",
          "https://x/",
          "<table>");
  private static final String VALUE = "javascript:evil\"'></style></title>--><b onload=evil ";

  @Test
  void noTemplateThatParsesLetsAValueBecomeCode() {
    var random = new Random(18);
    int withValue = 0;
    for (int round = 0; round < 40_000; round++) {
      String text =
          random
              .ints(2 + random.nextInt(7), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(Collectors.joining());
      try {
        Template template =
            Template.parse(
                "t", text, new LocalFormats(Locale.ROOT, ZoneOffset.UTC), (name, offset) -> null);
        String html = template.render(Json.tree(Map.of("v", VALUE, "s", random.nextBoolean())));
        withValue += html.contains("evil") ? 1 : 0;
        assertThat(Jsoup.parse(html).getAllElements().stream())
            .as(text)
            .noneMatch(TemplateMarkupTest::isTainted);
      } catch (TemplateException refused) {
        // Most random templates are.
      }
    }
    assertThat(withValue).isGreaterThan(1_000);
  }

  private static boolean isTainted(Element element) {
    return element.normalName().equals("b")
        || element.data().contains("evil")
        || element.attributes().asList().stream()
            .anyMatch(
                attribute ->
                    switch (attribute.getKey()) {
                      case "title" -> false;
                      case "href", "src" -> attribute.getValue().startsWith("javascript");
                      default -> attribute.toString().contains("evil");
                    });
  }

  @Test
  void theTextAlternativeKeepsLinesRowsAndLinks() {
    String html =
        """
        <title>Not shown</title><style>p {color: red}</style>
        <h1>Hello,
          <b>Zoë</b> &amp; co</h1>
        <p>One<br>two</p>
        <table>
          <tr> <th>Item</th> <th>Sum</th> </tr>
          <tr> <td>Beans</td> <td>2.50</td> </tr>
        </table>
        <ul><li>first <li><a href="https://x.test/pay">pay</a> now</ul>
        """;
    assertThat(PlainText.of(html))
        .isEqualTo(
            """
            Hello, Zoë & co

            One
            two

            Item | Sum
            Beans | 2.50

            - first
            - pay <https://x.test/pay> now""");
  }
}
