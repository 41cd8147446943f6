package dev.docket.internal.blueprint.expression.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Where Docket adds nothing to CEL, random expressions give what CEL's own interpreter gives. */
class CelAgreementTest {
  private static final Cel REFERENCE =
      CelFactory.standardCelBuilder()
          .setOptions(CelOptions.current().build())
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addCompilerLibraries(
              CelExtensions.strings(),
              CelExtensions.math(),
              CelExtensions.lists(),
              CelExtensions.bindings(),
              CelExtensions.comprehensions())
          .addRuntimeLibraries(
              CelExtensions.strings(),
              CelExtensions.math(),
              CelExtensions.lists(),
              CelExtensions.comprehensions())
          .build();
  private static final String FAILS = "fails";
  private static final Pattern HOLE = Pattern.compile("#([A-Z])");

  /**
   * Each kind's leaves, and then its forms with holes: Boolean, Integer, String, List, and so on.
   * It avoids what CEL 0.15 wrongly fails on: searching an empty string, and sums of durations with
   * fractions of a second. It also avoids negative zero, which exact decimals lack.
   */
  private static final Map<String, List<String>> GRAMMAR =
      Map.of(
          "B",
          List.of(
              "true;false",
              "!#B;(#B && #B);(#B || #B);(#B ? #B : #B);(#I < #I);(#I >= #I);(#I == #I);(#S != #S);"
                  + "(#S <= #S);(#B < #B);(#L == #L);(#I in #L);(#T > #T);(#D <= #D);#S.contains(#S);"
                  + "#S.startsWith(#S);#S.endsWith(#S);#S.matches('^a.*b');#L.all(x, 6 / x > #I);"
                  + "#L.exists(x, 6 / x > #I);#L.exists_one(x, x > #I);(#S in {'a': 1});"
                  + "has({'a': #I}.b);bool(string(#B))"),
          "I",
          List.of(
              "0;1;2;3;-1;-7;0x1F",
              "(#I + #I);(#I - #I);(#I * #I);(#I / #I);(#I % #I);-(#I);(#B ? #I : #I);size(#S);"
                  + "((9223372036854775807 + #I) % 5);#L.size();#L[#I];int(string(#I));"
                  + "{'a': #I, 'b': #I}[#S];(#S + 'a').indexOf(#S);('b' + #S).lastIndexOf(#S);(int(#T) % 1000);"
                  + "#T.getFullYear();#T.getMonth(#Z);#T.getDate(#Z);#T.getDayOfMonth();"
                  + "#T.getDayOfYear(#Z);#T.getDayOfWeek(#Z);#T.getHours(#Z);#T.getMinutes(#Z);"
                  + "#T.getSeconds();#T.getMilliseconds();#D.getHours();#D.getMinutes();"
                  + "duration('-1.25s').getMilliseconds();size(#S.split(#S));"
                  + "math.greatest(#I, #I, #I);math.least(#L);math.least(#I);math.abs(#I);math.sign(#I);math.bitNot(#I);"
                  + "math.bitAnd(#I, #I);math.bitOr(#I, #I);math.bitXor(#I, #I);(math.bitShiftLeft(#I, #I * 3) % 999);"
                  + "(math.bitShiftRight(#I, #I * 3) % 999);int(math.ceil(#F));int(math.floor(#F));int(math.round(#F));"
                  + "int(math.trunc(#F));int(math.sign(#F));int(math.sqrt(math.abs(#F)));cel.bind(y, #I, y * y + #I);"
                  + "cel.bind(y, 1 / #I, #B ? y : 0)"),
          "S",
          List.of(
              "'';'a';'b';'ab,Ab';' é a\\u00a0';r'a\\b'",
              "(#S + #S);string(#I);#S.lowerAscii();#S.upperAscii();#S.trim();#S.charAt(#I);"
                  + "#S.substring(#I);#S.substring(#I, #I);#S.replace(#S, #S);"
                  + "#S.replace('a', #S, #I);#S.split(#S).join('|');(#S + ',').split(',', #I).join('|');"
                  + "#S.reverse();strings.quote(#S + '\"\\n');'%s, %s%% %s'.format([#S, #L, {'b': #B, 'a': null}]);"
                  + "'%d %x %X %o %b'.format([#I, #I, #S, #I, #I]);'%f %.0f %.1f %.2f'.format([#F + 0.5, math.abs(#F), #F + 0.5, #I]);"
                  + "'%e %.1e'.format([#F + 0.5, #F + 0.5]);'%s %s %b'.format([#T, #D, #B]);'%s %s'.format([#I]);'%s'.format([#I, #I])"),
          "L",
          List.of(
              "[1];[0, 2, 3];[3, 0, -1]",
              "[#I, #I];(#L + #L);#L.filter(x, x > #I);#L.map(x, x * #I);#L.map(x, x != 0, 6 / x);"
                  + "lists.range(#I % 9);#L.slice(#I, #I);#L.reverse();#L.sort();#L.sortBy(x, x % 2);#L.distinct();[#L, #L].flatten();"
                  + "[[#L], [#L]].flatten(2);#L.transformList(i, x, i * x);#L.transformList(i, x, x > #I, i)"),
          "F",
          List.of("0.0;0.5;-2.5;1.75;-0.375;1024.0", "(#F + #F);(#F * #F)"),
          "T",
          List.of(
              "timestamp('2026-03-01T23:30:00.250Z');timestamp('2024-12-31T23:59:59.250-05:00')",
              "(#T + #D);(#D + #T);(#T - #D);timestamp(string(#T))"),
          "D",
          List.of(
              "duration('1h30m');duration('-90s');duration('1.5m');duration('2000ms')",
              "(#T - #T);(#D + #D);(#D - #D);duration(string(#D))"),
          "Z",
          List.of("'UTC';'Asia/Kathmandu'", "'-08:00';'America/New_York'"));

  @Test
  void randomExpressionsAgree() throws CelValidationException {
    Random random = new Random(15);
    List<String> disagreements = new ArrayList<>();
    int values = 0;
    for (int round = 0; round < 1_500; round++) {
      String source = generate(List.of("B", "I", "S", "L").get(round % 4), 1 + round % 3, random);
      Object expected = reference(source);
      Object actual = docket(source);
      values += FAILS.equals(expected) ? 0 : 1;
      if (!expected.equals(actual)) {
        disagreements.add(source + " gave " + actual + " rather than " + expected);
      }
    }
    assertThat(disagreements).isEmpty();
    assertThat(values).isBetween(1_000, 1_450);
  }

  private static String generate(String kind, int depth, Random random) {
    String[] forms = GRAMMAR.get(kind).get(depth == 0 ? 0 : 1).split(";");
    return HOLE.matcher(forms[random.nextInt(forms.length)])
        .replaceAll(hole -> generate(hole.group(1), depth - 1, random).replace("\\", "\\\\"));
  }

  private static Object reference(String source) throws CelValidationException {
    try {
      return REFERENCE.createProgram(REFERENCE.compile(source).getAst()).eval();
    } catch (CelEvaluationException failure) {
      return FAILS;
    }
  }

  private static Object docket(String source) {
    try {
      return SampleOrderScope.evaluate(source);
    } catch (ExpressionFailure failure) {
      return FAILS;
    }
  }
}
