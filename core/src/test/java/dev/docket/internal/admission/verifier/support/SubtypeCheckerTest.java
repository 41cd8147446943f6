package dev.docket.internal.admission.verifier.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.TestGraphs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubtypeCheckerTest {
  @ParameterizedTest(name = "{0} fits {1}: {2}")
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
      string string true
      integer number true
      number integer false
      [integer] [number] true
      [number] [integer] false
      a|b a|b|c true
      a|b|c a|b false
      a|b string false
      null {} false
      {} null false
      {a:integer,b:string} {a:number} true
      {} {a?:string} true
      {} {a:string} false
      {a?:string} {a:string} false
      {a:string} {a?:string} true
      {a?:string} {a?:integer} false
      {a:string} {a:string,b:string,c?:string} false
      {a:{b:integer}} {a:{b:number,c?:null}} true
      """)
  void subtyping(String source, String target, boolean fits) {
    assertThat(
            new SubtypeChecker(new VerifierBudget())
                .fits(TestGraphs.payloadType(source), TestGraphs.payloadType(target)))
        .isEqualTo(fits);
  }
}
