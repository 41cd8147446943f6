package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionLinkTest {
  private static final String PROGRAM =
      """
      blueprint: functions
      config: {rate: {type: decimal, scale: 2, value: 0.2}}
      facets:
        unused: {fields: {y: {type: decimal, scale: 2, derive: tax(1)}}}
      modules:
        other:
          functions:
            twice: {params: {n: integer}, returns: integer, is: n * 2}
        m:
          functions:
            tax: {params: {net: decimal}, returns: decimal, is: net * config.rate}
            age: {params: {since: date}, returns: integer, is: since.daysUntil(today)}
            old: {params: {since: date}, returns: boolean, is: age(since) > 9}
            number: {returns: integer, is: "next('n')"}
            series: {params: {name: string}, returns: integer, is: next(name)}
            shout: {params: {text: string}, returns: string, is: text + '!'}
            initial: {params: {text: string}, returns: string, is: reveal(text.charAt(0))}
            both: {params: {a: string, b: string}, returns: string, is: initial(a) + b}
            nameOf: {params: {p: {type: ref, to: person}}, returns: string, is: p.name}
            bossOf: {params: {p: {type: ref, to: person}}, returns: {type: ref, to: person}, is: p.boss}
            doubled: {params: {p: {type: ref, to: person}}, returns: integer, is: dyn(p.x) * 2}
            graded: {params: {grade: {type: enum, choices: [a, b]}}, returns: boolean, is: grade == 'a'}
            java: {params: {a: string, b: string}, returns: string, use: java@1}
            viaJava: {params: {a: string}, returns: string, is: "java(reveal('a'), a)"}
            FUNCTION
          entities:
            person:
              facets:
                identity:
                  fields:
                    name: {type: string, personal: true}
                    born: {type: date}
                    plain: {type: string}
                    boss: {type: ref, to: person}
                    x: FIELD
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: decimal, scale: 2, derive: tax(10)}              |
          {type: decimal, scale: 2, derive: m.tax(other.twice(1).tax())} |
          {type: integer, derive: twice(1)}                       | no function 'twice' in this module; write other.twice()
          {type: integer, derive: other.twise(1)}                 | Did you mean 'twice'
          {type: decimal, scale: 2, derive: taxx(10)}             | Did you mean 'tax'
          {type: decimal, scale: 2, derive: tax()}                | m.tax() takes (net), but is given 0 arguments
          {type: decimal, scale: 2, derive: tax(self.plain)}      | 'net' of m.tax() takes decimal, not string
          {type: boolean, derive: "graded('c')"}                  | 'grade' of m.graded() must be one of a, b
          {type: string, derive: nameOf(self.plain)}              | takes m.person, not string
          {type: boolean, derive: old(self.born)}                 | A derived field cannot read 'today', which m.old() reads
          {type: boolean, initial: old(self.born)}                |
          {type: integer, derive: number()}                       | m.number() cannot be called here. next() may be used only
          {type: integer, initial: number()}                      |
          {type: integer, initial: series(self.name), personal: true} | puts it in a sequence's name
          {type: string, derive: nameOf(self)}                    |
          {type: string, derive: nameOf(self.boss)}               | of the ref 'boss', only its id
          {type: string, derive: bossOf(self).plain}              | of the ref 'boss', only its id
          {type: integer, derive: doubled(self)}                  | depend on each other in a cycle
          {type: string, initial: shout(self.name)}               | self.name is personal
          {type: string, initial: nameOf(self.boss)}              | self.boss.name is personal
          {type: string, initial: bossOf(self).name}              | self.boss.name is personal
          {type: string, initial: shout(reveal(self.name))}       |
          {type: string, initial: initial(self.name)}             |
          {type: string, initial: "both(self.name, self.plain)"}  |
          {type: string, initial: "both(self.plain, self.name)"}  | self.name is personal
          {type: string, initial: "cel.bind(p, self.boss, p.name)"} | self.boss.name is personal
          {type: string, initial: "[[self.boss]].flatten()[0].name"} | self.boss.name is personal
          {type: string, initial: "nameOf([[[self.boss]]].flatten(2)[0])"} | self.boss.name is personal
          {type: string, initial: "[self.boss].sortBy(p, p.plain).reverse()[0].name"} | self.boss.name is personal
          {type: string, initial: viaJava(self.plain)}            |
          {type: string, initial: viaJava(self.name)}             | self.name is personal
          {type: string, derive: viaJava(self.plain)}             | A derived field cannot call m.java(), which is written in Java
          {type: string, migrate: viaJava('a')}                   | 'migrate' cannot call m.java()
          {type: string, derive: initial(self.name)}              | keeps nothing in a computed field
          """)
  void aCallIsCheckedAsItsBodyWouldBeInItsPlace(String field, String error) {
    assertErrors(program("", field), error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          f: {returns: integer, is: f()}                                   | cannot call itself: m.f -> m.f
          f: {returns: integer, is: self.x}                                | A function cannot read 'self'
          f: {returns: integer, is: 1.5}                                   | m.f() returns an integer, but this gives a decimal
          f: {returns: integer, is: 1 +}                                   | Syntax error
          f: {returns: integer}                                            | needs 'is'
          f: {returns: integer, use: java@2}                               | 'java@2' is not installed
          f: {returns: integer, use: java@1, is: 1}                        | cannot stand beside 'use'
          f: {returns: integer, is: }                                      | needs an expression under 'is'
          f: {is: 1}                                                       | needs 'returns'
          f: {returns: intger, is: 1}                                      | Did you mean 'integer'
          f: {returns: integer, is: "date('soon').day()"}                  | date() needs a date
          f: {returns: {type: integer, scale: 2}, is: 1}                   | does not apply to the type integer
          """)
  void anErrorInAFunctionIsReportedOnceWhereItIsDeclared(String function, String error) {
    assertErrors(program(function, "{type: integer, initial: f() + f()}"), error);
  }

  @Test
  void callsThatDoubleAtEachLevelAreRefused() {
    String functions =
        IntStream.range(0, 40)
            .mapToObj(n -> "f%d: {returns: integer, is: f%d() + f%2$d()}".formatted(n, n + 1))
            .collect(Collectors.joining("\n      ", "", "\n      f40: {returns: integer, is: 1}"));

    assertErrors(
        program(functions, "{type: integer, derive: f0()}"), "may expand to at most 100000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          isAnn(self.plain) && old(today)   |
          old(self.born)                    | cannot be lowered to SQL
          graded(self.plain)                | cannot be lowered to SQL
          java('a', 'b') == self.plain      | cannot call m.java()
          """)
  void aWhereTakesACallWhoseBodyItCouldHold(String where, String error) {
    String program =
        program(
                "isAnn: {params: {name: string}, returns: boolean, is: name == 'Ann'}",
                "{type: string}")
            + "        projections: {list: {where: \"%s\"}}\n".formatted(where);

    assertErrors(program, error);
  }

  @Test
  void aLongChainOfCallsIsRefused() {
    String functions =
        IntStream.range(0, 2_000)
            .mapToObj(n -> "f%d: {returns: integer, is: f%d()}".formatted(n, n + 1))
            .collect(
                Collectors.joining("\n      ", "", "\n      f2000: {returns: integer, is: 1}"));

    assertErrors(program(functions, "{type: integer, derive: f0()}"), "nested too deeply");
  }

  @Test
  void theOrderOfParametersIsPartOfTheRevision() {
    String program = program("", "{type: integer}");

    assertThat(
            link(program.replace("{a: string, b: string}", "{b: string, a: string}"))
                .orElseThrow()
                .revision())
        .isNotEqualTo(link(program).orElseThrow().revision());
  }

  private static String program(String function, String field) {
    return PROGRAM.replace("FUNCTION", function).replace("FIELD", field);
  }

  private static LinkResult link(String program) {
    return new Linker(Installed.BUILT_IN.withFunction("java@1"))
        .link(ProgramSource.ofText("test.yaml", program));
  }

  private static void assertErrors(String program, String expected) {
    List<String> errors =
        link(program) instanceof LinkResult.Refused refused
            ? refused.faults().stream().map(LinkFault::render).toList()
            : List.of();
    if (expected == null) {
      assertThat(errors).isEmpty();
    } else {
      assertThat(errors).singleElement().asString().contains(expected);
    }
  }
}
