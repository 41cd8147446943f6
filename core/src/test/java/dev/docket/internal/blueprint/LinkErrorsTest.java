package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class LinkErrorsTest {
  /** Each row changes the program in one place, and » marks where its only fault must point. */
  @ParameterizedTest(name = "{1}")
  @CsvFileSource(resources = "faults.txt", delimiterString = " ¦", quoteCharacter = '`')
  void oneMistakeGivesOneFaultInItsPlace(
      String from, String to, String message, String suggestion) {
    String marked = LibraryProgram.edited(from.split(" ∧ ")[0], to.split(" ∧ ")[0]);
    if (from.contains(" ∧ ")) {
      marked =
          LibraryProgram.edited(
              from.split(" ∧ ")[0], to.split(" ∧ ")[0], from.split(" ∧ ")[1], to.split(" ∧ ")[1]);
    }
    List<String> before = marked.substring(0, marked.indexOf('»') + 1).lines().toList();

    List<LinkFault> faults = LibraryProgram.faults(marked.replace("»", ""));

    assertThat(faults)
        .as(() -> new LinkResult.Refused(faults).render())
        .extracting(LinkFault::file, LinkFault::line, LinkFault::column, LinkFault::suggestion)
        .containsExactly(
            tuple(
                "library.yaml",
                before.size(),
                before.get(before.size() - 1).length(),
                suggestion.equals("-") ? null : suggestion));
    assertThat(faults.get(0).message()).contains(message);
  }

  @Test
  void everyFaultIsReportedAtOnceWithItsToken() {
    String text =
        LibraryProgram.edited(
            "self.open <=",
            "self.opne <=",
            "input.days > 0",
            "input.days",
            "[member]\n                from",
            "[membr]\n                from",
            "days < 30",
            "days < 'x'");

    assertThat(LibraryProgram.faults(text))
        .extracting(LinkFault::line, LinkFault::token)
        .containsExactly(
            tuple(20, "desk.small"),
            tuple(33, "desk.reader.identity.few"),
            tuple(66, "desk.loan.term.extend.positive"),
            tuple(76, "desk.loan.term.end"));
  }

  @Test
  void aFaultIsPrintedWithItsLineAndACaret() {
    assertThat(
            LibraryProgram.faults(LibraryProgram.edited("title: name", "title: nmae"))
                .get(0)
                .render())
        .isEqualTo(
            """
            library.yaml:23:16: error: Unknown field 'nmae'. Did you mean 'name'? [desk.reader]
             23 |         title: nmae
                |                ^""");
  }

  @Test
  void controlCharactersNeverReachATerminal() {
    String printed =
        LibraryProgram.faults(
                LibraryProgram.edited("title: name", "title: \"a\\e[2J\\rb\" # \u202e"))
            .get(0)
            .render();

    assertThat(printed).contains("a\uFFFD[2J\uFFFDb").doesNotContain("\u001b", "\r", "\u202e");
  }

  @Test
  void aFaultInAReusableFacetIsReportedOnceThoughItIsUsedTwice() {
    String text =
        LibraryProgram.edited(
            "params.writer in",
            "params.writr in",
            "term:",
            "notes: {use: noted, with: {writer: clerk}}\\nterm:");

    assertThat(LibraryProgram.faults(text))
        .extracting(LinkFault::line, LinkFault::suggestion)
        .containsExactly(tuple(12, "writer"));
  }

  @Test
  void callsThroughThenGoSixteenDeep() {
    assertThat(LibraryProgram.faults(chain(16))).isEmpty();
    assertThat(LibraryProgram.faults(chain(17)))
        .extracting(LinkFault::message)
        .containsExactly("Calls through 'then' go at most 16 deep.");
  }

  @Test
  void limitsOnSizeAreStated() {
    assertThat(
            LibraryProgram.faults(
                LibraryProgram.edited("lentOn:", repeat(196, "f%d: {type: date}\\n") + "lentOn:")))
        .extracting(LinkFault::message)
        .containsExactly("An entity has at most 200 fields.");
    assertThat(
            LibraryProgram.faults(
                LibraryProgram.edited("lentOn:", repeat(195, "f%d: {type: date}\\n") + "lentOn:")))
        .isEmpty();
    assertThat(
            LibraryProgram.faults(
                LibraryProgram.edited("loan:", repeat(499, "e%d: {}\\n") + "loan:")))
        .extracting(LinkFault::message)
        .containsExactly("A program has at most 500 entities.");
    assertThat(LibraryProgram.faults(LibraryProgram.TEXT + repeat(300, "key%d: 1\n")))
        .hasSize(LinkDiagnostics.MAX_ERRORS + 1);
  }

  @Test
  void anAdaptersPayloadKeysAreChecked() {
    var sms = new Installed.EffectAdapter(false, false, List.of("to", "text"), List.of("from"));
    String text =
        LibraryProgram.edited(
            "giveUp:", "tell: {adapter: sms@1, payload: {text: self.id, form: self.id}}\\ngiveUp:");

    var refused =
        (LinkResult.Refused)
            new Linker(Installed.BUILT_IN.withEffect("sms@1", sms))
                .link(ProgramSource.ofText("a.yaml", text));

    assertThat(refused.faults())
        .extracting(LinkFault::message, LinkFault::suggestion)
        .containsExactly(
            tuple("sms@1 needs 'to' under 'payload'.", null),
            tuple("Unknown payload key 'form'.", "from"));
  }

  private static String chain(int depth) {
    String steps =
        IntStream.range(0, depth)
            .mapToObj(i -> "s%d: {then: [{action: s%d, id: self}]}\\n".formatted(i, i + 1))
            .collect(Collectors.joining());
    return LibraryProgram.edited("lose:", steps + "s" + depth + ": {}\\nlose:");
  }

  private static String repeat(int times, String form) {
    return IntStream.range(0, times).mapToObj(form::formatted).collect(Collectors.joining());
  }
}
