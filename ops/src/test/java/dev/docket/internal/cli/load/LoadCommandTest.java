package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.cli.ClubTenant;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.FailingProxy;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  private final ClubTenant club = new ClubTenant();
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFNAME,Born,amount\r\nZoë,1990-02-01,1234.50\r\n\r\n\"Lee, Bo\",1985-12-25,-7\r\n,,\r\n",
        "sep=;\nFull name;born;amount;;\nZoe\u0308;1 Feb 1990;1.234,5;;\nLee, Bo;25.12.1985;(7);;",
        "\"Our\" members, 2030\n\namount\tname\tborn\tshoe\n-7\tLee, Bo\t12/25/1985\t\n  \n1,234.5\t Zoë \t1990/2/1\t\n"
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
    assertThat(load("name,qty\nBo,\nAnn,\nCy,\nAnn,\nAnn,\n", "--skip-existing").out())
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
  void anIdMadeFromPersonalValuesIsSaltedAndAnErasedRowStaysAway() {
    var file = file("name\nAnn\n");
    List<String> ids =
        Stream.of(club, new ClubTenant())
            .map(
                tenant -> {
                  tenant.run("load", "visitor", file);
                  return Json.parse(tenant.run("query", "visitor", "--json").out())
                      .at("/rows/0/id")
                      .asString();
                })
            .toList();
    assertThat(ids).doesNotHaveDuplicates();
    assertThat(club.run("load", "visitor", file).out()).startsWith("0 created, 1 there");

    club.run("act", "visitor.erase", ids.get(0));

    assertThat(club.run("load", "visitor", file).out()).startsWith("0 created, 1 there");
    assertThat(club.run("query", "visitor", "--json").out()).doesNotContain("Ann");
  }

  @Test
  void nothingIsRepeatedAfterADeleteOrByACallerWhoCannotRead() {
    load("id,name\na,Ann\nb,Bo\n");
    club.run("act", "member.delete", "a");
    assertThat(club.runAs("porter", "load", "member", file("id,name\nb,Bo\na,Ann\n")).out())
        .startsWith("0 created, 2 there");
    Path more = file("id,name\na,Ann\nc,Cy\nb,Bo\n");
    assertThat(club.runAs("porter", "load", "member", more).out())
        .contains("row 2: The id \"a\" is taken", "1 more", "Nothing was written");
    assertThat(club.runAs("porter", "load", "member", more, "--skip-existing").out())
        .startsWith("1 created, 2 there");
    assertThat(club.members().findValuesAsString("id")).containsExactly("b", "c");
  }

  @Test
  void anIdThatAnotherInstanceHasIsAFaultUnlessThatHasChangedSince() {
    load("id,name\na,Ann\n");
    assertThat(load("id,name\na,Al\n").out()).contains("row 2, column name", "another value");
    club.run("act", "member.update", "a", "name=Anne");
    assertThat(load("id,name\na,Ann\n").out()).startsWith("0 created, 1 there");
    assertThat(load("id,name\na,Al\n").out()).contains("is taken", "Nothing was written");
  }

  @Test
  void everyFaultIsReportedByRowAndColumnAndNothingIsWritten() {
    CommandResult run =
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
  void rowsAreLeftOutByWhatACellHolds() {
    String text = "name,Amount\nAnn,12.50\nBob, -80.00\nCy-Lee,3\n";

    assertThat(load(text, "--skip-where", "sum=-.*").status()).isNotZero();
    assertThat(club.members()).isEmpty();

    load(text, "--skip-where", "amount=-.*");

    assertThat(club.members())
        .map(row -> row.path("name").asString())
        .containsExactlyInAnyOrder("Ann", "Cy-Lee");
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
    CommandResult run = load("name,born\nA,25/12/2024\nB,01/02/2024\nC,03/04/2024\n");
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
  void rowsMayReferToLaterRows() {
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

    var other = new ClubTenant();
    assertThat(other.run("load", "member", file(csv)).out()).startsWith("2 created");
    assertThat(other.members()).isEqualTo(club.members());
    assertThat(club.run("load", "member", file(csv)).out()).startsWith("0 created, 2 there");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Ann,50\nCy,10\n", "Ann,50\n", "Ann,50\nBo,20\nCy,10\n"})
  void aRowThatEqualsOneOfAnotherFileIsNeverDroppedUnasked(String rows) {
    String january = "name,qty\nAnn,50\nBo,20\n";
    load(january);
    CommandResult february = load("name,qty\n" + rows);
    assertThat(february.status()).isEqualTo(1);
    assertThat(february.out()).contains("row 2: An equal row", "--skip-existing", "--batch");
    assertThat(club.members()).hasSize(2);

    assertThat(load("name,qty\n" + rows, "--batch", "february").status()).isZero();
    assertThat(club.members()).hasSize(2 + (int) rows.lines().count());
    assertThat(club.runBy("carl", "clerk", "load", "member", file(january)).out())
        .startsWith("0 created, 2 there");
  }

  @Test
  void aUniqueValueShowsThatTwoFilesMeanTheSameInstance() {
    load("name,email\nAnn,a@x\n");
    assertThat(load("name,email\nAnn,a@x\nBo,b@x\n").out()).startsWith("1 created, 1 there");
  }

  @Test
  void anInterruptedLoadGoesOnAndClosesItsRings() {
    String text =
        "id,name,sponsor\n" + lines(300, index -> "m" + index + ",M,m" + (index + 1) % 300);
    try (FailingProxy relay = club.relay(request -> request.isExecute(2) ? 500 : 0)) {
      assertThat(load(text, "--url", relay.url()).err()).contains("Stopped with 250 of 300");
    }
    assertThat(load(text).out()).startsWith("50 created, 250 there");
    assertThat(club.members().valueStream().filter(row -> row.hasNonNull("sponsor"))).hasSize(300);
  }

  @Test
  void anInterruptedLoadWithoutIdsNeedsNoOption() {
    String text = "name\n" + lines(300, index -> "M");
    try (FailingProxy relay = club.relay(request -> request.isExecute(2) ? 500 : 0)) {
      load(text, "--url", relay.url());
    }
    assertThat(load(text).out()).startsWith("50 created, 250 there");
  }

  @Test
  void aBusyServerIsWaitedFor() {
    try (FailingProxy relay = club.relay(request -> request.number() == 1 ? 503 : 0)) {
      assertThat(load(CLEAN, "--url", relay.url()).out()).startsWith("2 created");
    }
  }

  /** The ids are those that format 1's load gave these rows. */
  @Test
  void aFileWhoseLoadLeftNoNameStillCreatesNothing() {
    club.client()
        .post(
            "/actions/execute",
            Json.parse(
                """
                {"source": "load", "commands": [
                  {"action": "club.member.create", "id": "258bf0fe-1858-8dc8-b6a4-c1ffd3b35259",
                   "payload": {"name": "Ann", "amount": "1.5"}},
                  {"action": "club.member.create", "id": "65c5c5c3-dc30-8877-98b6-8cad511044b8",
                   "payload": {"name": "=\\"0042\\""}}]}
                """));
    CommandResult again = load("name,amount,status\nAnn,1.50,late\n=\"0042\",,\n");
    assertThat(again.out()).startsWith("0 created, 2 there");
    assertThat(again.status()).isZero();
  }

  @Test
  void aColumnWhoseValuesWouldBeLostStopsTheLoad() {
    String text = "name,status,paid,,lockerCount,empty\nAnn,,0,,,\nBo,late,3,x,1,\nCy,late,,,,\n";
    CommandResult run = load(text);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .contains(
            "row 3, column status: \"late\" would be lost",
            "row 3, column paid",
            "--ignore 'column4'",
            "column lockerCount",
            "4 faults. Nothing was written.");
    assertThat(
            load(
                    text,
                    "--ignore=Status",
                    "--ignore=paid",
                    "--ignore=column4",
                    "--ignore=lockerCount")
                .out())
        .startsWith("3 created");
  }

  @Test
  void aNumberThatASpreadsheetHasCutStopsTheLoad() {
    assertThat(load("id,name\n8.71235E+17,8.71235E+17\n").out())
        .contains("column id", "column name", "cut short", "Nothing was written");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void unicodeTextIsTheSameRows(String encoding) throws IOException {
    Path saved =
        Files.writeString(
            folder.resolve("members.txt"),
            "\uFEFFname\tborn\tamount\r\nZoë\t19900201\t\"$1,234.50\"\r\n=\"Lee, Bo\"\t19851225\t($7.00)\r\n",
            Charset.forName(encoding));
    assertThat(club.run("load", "member", saved).out()).startsWith("2 created");
    assertThat(load(CLEAN).out()).startsWith("0 created, 2 there");
  }

  @Test
  void anExportWithRingsLoadsBack() {
    load("id,name,sponsor\na,8E+17x,\nb,'8E+17,a\nc,C,b\nself,S,\nz,Z,self\n");
    club.run("act", "member.update", "a", "sponsor=c");
    club.run("act", "member.update", "self", "sponsor=self");
    Path export = file(club.run("query", "member", "--csv").out());

    var other = new ClubTenant();
    assertThat(other.runAs("porter", "load", "member", export).out())
        .contains("column sponsor", "lead back to this row", "2 faults. Nothing was written");
    assertThat(other.run("load", "member", export).out()).startsWith("5 created");
    assertThat(other.members().findValuesAsString("sponsor"))
        .isEqualTo(club.members().findValuesAsString("sponsor"))
        .containsExactly("a", "c", "b", "self", "self");
    assertThat(other.run("load", "member", export).out()).startsWith("0 created, 5 there");
  }

  @Test
  void anExportedValueThatWasClearedDoesNotComeBackAsItsDefault() {
    club.run("load", "badge", file("id,colour\n" + lines(600, index -> "b" + index + ",")));
    club.run("act", "badge.update", "b1", "--clear", "colour");
    String csv = club.run("query", "badge", "--csv").out();

    var other = new ClubTenant();
    assertThat(other.runAs("porter", "load", "badge", file(csv)).out())
        .contains("row 3, column colour", "default", "1 fault");
    assertThat(other.run("load", "badge", file(csv)).out()).startsWith("600 created");
    assertThat(other.run("query", "badge", "--csv").out()).isEqualTo(csv).contains("\"b1\",2,\r\n");
  }

  @Test
  void aChainWhoseRowsNameBothNeighboursLoads() {
    String text =
        "id,previous,following\nb0,,b1\n"
            + lines(600, index -> "b%s,b%s,b%s".formatted(index + 1, index, (index + 2) % 601));
    assertThat(club.run("load", "badge", file(text)).out()).startsWith("601 created");
    assertThat(club.run("query", "badge", "links", "--csv").out().lines().skip(1))
        .hasSize(601)
        .filteredOn(line -> !line.matches("\"b\\d+\",\\d,\"b\\d+\",\"b\\d+\""))
        .singleElement()
        .asString()
        .startsWith("\"b0\"");
  }

  @Test
  void anIdIsTheSameHoweverItsAccentsAreComposed() {
    assertThat(load("id,name,sponsor\nb,B,zo\u00EB\nzoe\u0308,Z,\n").out()).startsWith("2 created");
    assertThat(load("id,name\nzoe\u0308,Z\n").out()).startsWith("0 created, 1 there");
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

  private CommandResult load(String text, String... options) {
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
