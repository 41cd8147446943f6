package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.blueprint.template.LocalFormats;
import dev.docket.internal.blueprint.template.Template;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
  private static final String PROGRAM =
      """
      blueprint: letters
      modules:
        m:
          templates:
            letter: |
              TEMPLATE
            footer: <p>{{subject}}</p>
          entities:
            thing:
              facets:
                identity:
                  fields:
                    name: {type: string}
                    parent: {type: ref, to: thing}
                    parts: {type: collection, of: thing, by: parent}
                  actions:
                    send:
                      input: {rows: {type: list, of: {fields: {cell: {type: string}}}}}
                      effects:
                        mail: {adapter: email@1, target: t, template: letter, payload: {to: self.name, subject: self.name, PAYLOAD}}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <p>{{a}}</p>                                | {"a": "<b>&'\\"\\r\\nx"}         | <p>&lt;b&gt;&amp;&#39;&quot;<br>x</p>
          {{ a }}{{b}}{{c.d}}{{! <style> }}           | {"a": 7, "b": null}              | 7
          {{a}}                                       | {"a": "{{b}}", "b": 1}           | {{b}}
          {{#a}}[{{.}}]{{/a}}                         | {"a": [0, false, "x"]}           | [0][false][x]
          {{#a}}{{x}}{{y}};{{/a}}                     | {"a": [{"x": 1}, {"x": null}], "x": 9, "y": 2} | 12;2;
          {{#a}}yes{{/a}}{{^a}}no{{/a}}               | {"a": []}                        | no
          {{#a}}yes{{/a}}{{^a}}no{{/a}}               | {"a": ""}                        | no
          {{#a}}yes{{/a}}{{^a}}no{{/a}}               | {"a": false}                     | no
          {{#a}}yes{{/a}}{{^a}}no{{/a}}               | {"a": 0}                         | yes
          <a href="{{a}}">                            | {"a": "HTTPS://x.test/?a&b"}     | <a href="HTTPS://x.test/?a&amp;b">
          <a HREF='{{a}}'>                            | {"a": "javascript:alert(1)"}     | <a HREF='about:invalid#'>
          <a href="{{a}}{{b}}:x">                     | {"a": "", "b": "javascript"}     | <a href="about:invalid#javascript:x">
          <a href="https://x.test/{{a}}">             | {"a": "é /?&"}                   | <a href="https://x.test/%C3%A9%20%2F%3F%26">
          <img src="{{a}}">                           | {"a": "data:image/svg+xml,x"}    | <img src="about:invalid#">
          <img src="{{a}}">                           | {"a": "data:image/png;base64,A"} | <img src="data:image/png;base64,A">
          <p style="{{#a}}color:red{{/a}}">1 < {{a}}  | {"a": true}                      | <p style="color:red">1 < true
          <title>{{a}}</title>                        | {"a": "</title>"}                | <title>&lt;/title&gt;</title>
          """)
  void renders(String template, String data, String html) {
    assertThat(parse(template).render(Json.parse(data))).isEqualTo(html);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <p>{{{to}}}</p>                             | 3  | always escaped
          {{& to}}                                    | 0  | always escaped
          {{=<% %>=}}                                 | 0  | holds one name
          {{to + 1}}                                  | 0  | holds one name
          ab {{to                                     | 3  | needs }}
          a {{#to}}                                   | 2  | needs {{/to}}
          {{#to}}{{/subject}}                         | 7  | needs {{/to}}
          {{/to}}                                     | 0  | No section is open
          <{{to}}>                                    | 1  | an HTML tag
          <p {{to}}>                                  | 3  | an HTML tag
          <p title={{to}}>                            | 9  | outside an attribute's quotes
          <p {{#to}}hidden{{/to}}>                    | 3  | cannot start in an HTML tag
          <p onclick="{{to}}">                        | 12 | 'onclick' of <p>
          <p title=">" STYLE = '{{to}}'>              | 22 | Put it in 'class'
          <link href="{{to}}">                        | 12 | 'href' of <link>
          <a href="java{{to}}">                       | 13 | must start with
          <a href="Q{{to}}">                          | 10 | must start with
          <style>p > a {color: {{to}} }</style>       | 21 | a style sheet
          <!-- > {{to}} -->                           | 7  | an HTML comment
          x<SCRIPT>{{to}}</SCRIPT>                    | 1  | cannot hold <script>
          {{#to}}<p title="{{/to}}">                  | 17 | must end there too
          <p title="{{> footer}}">                    | 10 | A partial cannot
          <p title="x>                                | 9  | quote is never closed
          a <style>                                   | 2  | style is never closed
          {{> foter}}                                 | 0  | Unknown template 'foter'
          {{> letter}}                                | 0  | in a circle
          Dear {{subjct}}                             | 5  | has no 'subjct'
          {{to.name}}                                 | 0  | has no 'to.name'
          """)
  void anErrorHasItsPosition(String template, int offset, String message) {
    assertThat(errors(template, ""))
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.message()).contains(message);
              assertThat(List.of(error.line(), error.column())).containsExactly(6, 9 + offset);
              assertThat(error.token()).isEqualTo("m.letter");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {{#a}}{{n}}{{to}}{{/a}}{{> footer}} | a: "self.parts.map(p, {'n': p.name})"                   |
          {{#a}}{{m}}{{/a}}                   | a: "self.parts.map(p, {'n': p.name}).filter(p, true)"   | has no 'm'
          {{#a}}{{name}}{{/a}}                | a: self.parts                                           | sent as its id
          {{a.name}}                          | a: self.parent                                          | sent as its id
          {{#a}}{{cell}}{{/a}}                | a: input.rows                                           |
          {{#a}}{{row}}{{/a}}                 | a: input.rows                                           | has no 'row'
          {{a.x}}{{a.y}}                      | a: "has(self.name) ? {'x': 1} : {'y': 2}"               |
          {{a.z}}                             | a: "has(self.name) ? reveal({'x': 1}) : null"           | has no 'a.z'
          {{#a}}{{any}}{{b}}{{/a}}            | a: dyn(1), b: 1                                         |
          {{a}}                               | a: "[1]"                                                | only a section
          hello                               | replyto: self.name                                      | Neither the template nor email@1
          hello                               | attachments: "[self.name]"                              | a file or a list of files
          hello                               | html: "'<b>' + self.name"                               | HTML comes from a template
          """)
  void namesAreCheckedAgainstThePayload(String template, String payload, String message) {
    assertThat(errors(template, payload))
        .hasSize(message == null ? 0 : 1)
        .allSatisfy(error -> assertThat(error.message()).contains(message));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          template: letter,                | template: leter,   | Unknown template 'leter'
          template: letter, payload: {     | payload: {html: 1, | HTML comes from a template
          email@1                          | webhook@1          | does not apply to webhook@1
          footer: <p>{{subject}}</p>       | footer: [a]        | A template is text
          """)
  void anEffectNamesATemplateThatItsAdapterTakes(String from, String to, String message) {
    assertThat(errors(program("hello", "").replace(from, to)))
        .singleElement()
        .satisfies(error -> assertThat(error.message()).contains(message));
  }

  @Test
  void whatAPdfWouldLeaveOutDrawsAWarning() {
    String mail =
        program("<img src='data:x'><img src='{{to}}'>{{> footer}}", "")
            .replace("<p>{{subject}}", "<img src='logo.png'>{{subject}}");
    String pdf =
        mail.replace(
                "email@1,",
                "pdf@1, onSuccess: {action: update, id: self.id, payload: {pdf: result.file}},")
            .replace("fields:\n", "fields:\n              pdf: {type: file}\n")
            .replace("actions:\n", "actions:\n              update: {roles: ['docket:system']}\n");

    assertThat(link(mail).warnings()).isEmpty();
    assertThat(link(pdf).warnings())
        .map(warning -> warning.token() + ":" + warning.column())
        .containsExactly("m.footer:20");
  }

  @Test
  void partialsThatMultiplyAreRefused() {
    String doubling =
        IntStream.range(0, 30)
            .mapToObj(i -> "\n      p%d: \"{{> p%d}}{{> p%2$d}}\"".formatted(i, i + 1))
            .reduce("\n      p30: x", String::concat);
    assertThat(errors("{{> p0}}" + doubling, ""))
        .isNotEmpty()
        .allMatch(error -> error.message().contains("at most 10000 tags"));
  }

  @Test
  void renderingIsBounded() {
    var data = Json.tree(Map.of("a", Collections.nCopies(200, "x".repeat(200))));
    assertThatThrownBy(() -> parse("{{#a}}{{#a}}{{.}}{{/a}}{{/a}}").render(data))
        .hasMessageContaining("4000000 characters");
    assertThatThrownBy(() -> parse("{{#a}}{{#a}}{{#a}}{{/a}}{{/a}}{{/a}}").render(data))
        .hasMessageContaining("1000000 steps");
    assertThatThrownBy(() -> parse("{{a}}").render(data)).hasMessageContaining("a list or a map");
  }

  @Test
  void numbersAndTimesTakeTheProgramsLocaleAndZone() {
    var data =
        Json.parse(
            """
        {"sum": "-12345678901234567890.50", "count": 1200, "day": "2030-03-01", "at": "2030-06-30T22:30:00Z", "none": null}""");

    assertThat(
            parse("{{sum | number}} {{count|number}} {{day | date}}{{none | date}}").render(data))
        .isEqualTo("-12.345.678.901.234.567.890,50 1.200 1. März 2030");
    assertThat(parse("{{at | date}}").render(data)).startsWith("1. Juli 2030").endsWith("00:30");
    assertThatThrownBy(() -> parse("{{day | number}}").render(data))
        .hasMessage("{{day}} does not suit its format.");
    assertThatThrownBy(() -> parse("{{day | money}}")).hasMessageContaining("number or date");
  }

  @Test
  void aTemplateIsPartOfTheRevisionButItsLineEndsAreNot() {
    String program = program("a\n        b", "");
    String revision = link(program).orElseThrow().revision();
    assertThat(link("\uFEFF" + program.replace("\n", "\r\n")).orElseThrow().revision())
        .isEqualTo(revision);
    assertThat(link(program("a\n        c", "")).orElseThrow().revision()).isNotEqualTo(revision);
  }

  private static Template parse(String text) {
    var formats = new LocalFormats(Locale.GERMANY, ZoneId.of("Europe/Berlin"));
    return Template.parse("t", text, formats, (name, offset) -> parse(""));
  }

  private static String program(String template, String payload) {
    return PROGRAM.replace("TEMPLATE", template).replace("PAYLOAD", payload);
  }

  private static List<LinkFault> errors(String template, String payload) {
    return errors(program(template, payload));
  }

  private static List<LinkFault> errors(String program) {
    return link(program) instanceof LinkResult.Refused refused ? refused.faults() : List.of();
  }

  private static LinkResult link(String program) {
    return new Linker(Installed.BUILT_IN).link(ProgramSource.ofText("letters.yaml", program));
  }
}
