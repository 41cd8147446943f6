package dev.docket.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadCommandTest {
  private static final String CLEAN =
      "name,born,amount\nZoë,1990-02-01,1234.5\n\"Lee, Bo\",1985-12-25,-7\n";

  private final Club club = new Club();
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFNAME,Born,amount\r\nZoë,1990-02-01,1234.50\r\n\r\n\"Lee, Bo\",1985-12-25,-7\r\n,,\r\n",
        "sep=;\nFull name;born;amount;;\nZoe\u0308;1 Feb 1990;1.234,5;;\nLee, Bo;25.12.1985;(7);;",
        "\"Our\" members, 2030\n\namount\tname\tborn\tshoe\n-7\tLee, Bo\t12/25/1985\t\n  \n1,234.5\t Zoë \t1990/2/1\t38\n"
      })
  void aFileSavedAnotherWayIsTheSameRows(String saved) {
    assertThat(load(saved).out()).startsWith("2 created, 0 there");
    assertThat(
            club.members()
                .valueStream()
                .map(
                    row ->
                        row.path("name").asString()
                            + "|"
                            + row.path("born").asString()
                            + "|"
                            + row.path("amount").asString()))
        .containsExactly("Lee, Bo|1985-12-25|-7.000", "Zoë|1990-02-01|1234.500");
    assertThat(load(CLEAN).out()).startsWith("0 created, 2 there");
  }

  @Test
  void identicalRowsStaySeparateAndOnlyAddedRowsAreCreated() {
    assertThat(load("name\nAnn\nAnn\nBo\n").out()).startsWith("3 created");
    assertThat(load("name,qty\nBo,\nAnn,\nCy,\nAnn,\nAnn,\n").out())
        .startsWith("2 created, 3 there");
    assertThat(load("name\nAnn\n", "--batch", "march").out()).startsWith("1 created");
    assertThat(club.members()).hasSize(6);
  }

  /** The value is a promise: files loaded by earlier releases must not load again. */
  @Test
  void aRowsIdDependsOnItsValuesAlone() {
    load("name,amount\nAnn,1.50\n");
    assertThat(club.members().at("/0/id").asString())
        .isEqualTo("258bf0fe-1858-8dc8-b6a4-c1ffd3b35259");
  }

  @Test
  void nothingIsRepeatedAfterADeleteOrByACallerWhoCannotRead() {
    load("id,name\na,Ann\nb,Bo\n");
    club.run("act", "member.delete", "a");
    Run again = club.runAs("porter", "load", "member", file("id,name\na,Ann\nc,Cy\nb,Bo\n"));
    assertThat(again.out()).startsWith("1 created, 2 there");
    assertThat(again.err()).contains("could not be compared");
    assertThat(club.members().findValuesAsString("id")).containsExactly("b", "c");
  }

  @Test
  void anIdThatAnotherInstanceHasIsAFaultUnlessThatHasChangedSince() {
    load("id,name\na,Ann\n");
    assertThat(load("id,name\na,Al\n").out()).contains("row 2, column name", "another value");
    club.run("act", "member.update", "a", "name=Anne");
    assertThat(load("id,name\na,Ann\n").out()).startsWith("0 created, 1 there");
  }

  @Test
  void everyFaultIsReportedByRowAndColumnAndNothingIsWritten() {
    Run run =
        load(
            """
        Full name,email,qty,sponsor,level
        "Ann
        Lee",a@x,1,,GOLD
        Bo,A@X,2,,
        Cy,,many,,
        Di,,,nobody,
        ,e@x,,,tin
        Ed,,,,,extra
        Total,,3,,
        """);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .containsSubsequence(
            ":4: row 3, column email: \"A@X\" must be unique, and is in row 2 too",
            ":5: row 4, column qty: \"many\" is not a number",
            "row 5, column sponsor: \"nobody\"",
            "REFERENCE_MISSING",
            "row 6, column level: \"tin\"",
            "row 7: The row has 6 cells",
            "--skip-rows 8",
            "7 faults. Nothing was written.")
        .contains("row 6, column Full name");
    assertThat(club.members()).isEmpty();
  }

  @Test
  void whatIsAmbiguousNamesTheOptionThatSettlesIt() {
    String text = "name,born,amount,seen\nAnn,01/02/2024,1.234,2024-07-01 09:30\n";
    assertThat(load(text).out())
        .contains(
            ":2: row 2, column born: \"01/02/2024\" is ambiguous",
            "--dates dmy",
            "--decimal comma",
            "--time-zone");
    load(text, "--dates", "dmy", "--decimal", "comma", "--time-zone", "Europe/Paris");
    assertThat(club.members().toString())
        .contains("2024-02-01", "1234.000", "2024-07-01T07:30:00Z");
  }

  @Test
  void anAmbiguousColumnIsReportedOnceAndNeverGuessedFromItsOtherCells() {
    Run run = load("name,born\nA,25/12/2024\nB,01/02/2024\nC,03/04/2024\n");
    assertThat(run.out()).contains("row 3, column born", "1 fault. Nothing was written.");
  }

  @Test
  void aMisspeltHeadingOrAnotherEncodingIsRefusedWithItsCure() throws IOException {
    assertThat(load("name,emial\nAnn,a@x\n").out()).contains("--column 'emial=email'");
    assertThat(load("name,emial\nAnn,a@x\n", "--column", "emial=email").status()).isZero();
    Path latin =
        Files.writeString(folder.resolve("latin.csv"), "name\nZoë\n", StandardCharsets.ISO_8859_1);
    assertThat(club.run("load", "member", latin).err()).contains("--encoding");
    club.run("load", "member", latin, "--encoding", "windows-1252");
    assertThat(club.members().toString()).contains("a@x", "Zoë");
    assertThat(load("name\nAnn\n\"Bo\nCy\n").err()).contains(":3: a quoted cell is not closed");
    assertThat(club.runAs("guest", "load", "member", file("name\nEd\n")).err())
        .contains("ACCESS_DENIED");
  }

  @Test
  void aRuleAcrossDistantRowsIsFoundFirstAndDoesNotTroubleASecondRun() {
    load("id,name\n" + lines(300, index -> "m" + index + ",M"));
    assertThat(load("id,name\nm7,Other\n").out()).contains("another value");
    String lockers = "holder\n" + lines(300, index -> "m" + index);
    assertThat(club.run("load", "locker", file(lockers + "m0\n")).out())
        .contains("row 302", "RULE_FAILED", "1 fault. Nothing was written.");
    Path few = file("holder\nm1\nm2\n");
    assertThat(club.run("load", "locker", few).out()).startsWith("2 created");
    assertThat(club.run("load", "locker", few).out()).startsWith("0 created, 2 there");
  }

  @Test
  void rowsMayReferToLaterRowsButNotInACircle() {
    assertThat(load("id,name,sponsor\na,A,b\nb,B,a\n").out())
        .contains("REFERENCE_MISSING", "Nothing was written");
    String chain =
        "id,name,sponsor\n"
            + lines(1_100, index -> "m" + index + ",M,m" + (index + 1))
            + "m1100,M,\n";
    assertThat(load(chain).out()).startsWith("1,101 created");
    assertThat(club.run("query", "member", "--csv").out().lines()).hasSize(1_102);
  }

  @Test
  void anExportHasNoFormulaAndLoadsBack() {
    club.run(
        "act",
        "member.create",
        "z",
        "name='=quoted",
        "amount=1.234",
        "qty=-5",
        "active=true",
        "seen=2030-01-02T03:04:05.5Z");
    club.run(
        "act",
        "member.create",
        "--id=-a",
        "name==1+1;\"x\"\n y ",
        "email= @x",
        "amount=-7.5",
        "sponsor=z",
        "born=2030-01-02");
    String csv = club.run("query", "member", "--csv", "--bom").out();
    assertThat(csv)
        .contains("\"'-a\"", "\"'=1+1;", "\"' @x\"", "\"''=quoted\"", ",-7.5000,", ",-5,");

    var other = new Club();
    assertThat(other.run("load", "member", file(csv)).out()).startsWith("2 created");
    assertThat(other.members()).isEqualTo(club.members());
    assertThat(club.run("load", "member", file(csv)).out()).startsWith("0 created, 2 there");
  }

  @Test
  void aDryRunWritesNothing() {
    assertThat(Json.parse(load(CLEAN, "--dry-run", "--json").out()).path("new").asInt())
        .isEqualTo(2);
    assertThat(club.members()).isEmpty();
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n", "", "\n"));
  }

  private Run load(String text, String... options) {
    return club.run(
        Stream.concat(Stream.of("load", "member", file(text)), Stream.of(options)).toArray());
  }

  private Path file(String text) {
    try {
      return Files.writeString(Files.createTempFile(folder, "members", ".csv"), text);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
