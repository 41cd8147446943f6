package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientCommandsTest {
  private final ClubTenant club = new ClubTenant();
  @TempDir Path folder;

  @Test
  void initWritesAProgramWhoseScenariosPassAndOverwritesNothing() throws IOException {
    Path shop = folder.resolve("new/shop");
    assertThat(CommandResult.of("init", shop).status()).isZero();
    assertThat(CommandResult.of("test", shop).out()).contains("2 passed, 0 failed");

    Files.delete(shop.resolve("shop.yaml"));
    Files.writeString(shop.resolve("shop.test.yaml"), "mine");
    assertThat(CommandResult.of("init", shop).status()).isEqualTo(1);
    assertThat(shop.resolve("shop.test.yaml")).hasContent("mine");
    assertThat(shop.resolve("shop.yaml")).doesNotExist();
  }

  @Test
  void wordsTakeTheTypesThatTheManifestDeclares() {
    club.run(
        "act", "member.create", "a", "name=007", "qty=7", "active=true", "amount=0.1", "email=x");
    assertThat(club.run("act", "club.member.update", "a", "--clear", "email").status()).isZero();
    assertThat(club.members().toString())
        .contains(
            "\"name\":\"007\"", "\"qty\":7", "\"active\":true", "\"0.100\"", "\"email\":null");
    assertThat(club.run("act", "member.pay", "a", "months=1,2").out())
        .contains("Committed", "paid=2");
  }

  @Test
  void aPreflightWritesNothingAndAKeyRepeatsNothing() {
    assertThat(club.run("act", "member.create", "name=Ann", "--preflight").status()).isZero();
    assertThat(club.run("act", "member.create", "--preflight").status()).isEqualTo(1);
    assertThat(club.members()).isEmpty();
    club.run("act", "member.create", "name=Ann", "--key", "k");
    assertThat(club.run("act", "member.create", "name=Ann", "--key", "k").out())
        .contains("Nothing was repeated");
    assertThat(club.members()).hasSize(1);
  }

  @Test
  void evidenceComesFromAFileAndARefusalIsExplained() throws IOException {
    club.run("act", "member.create", "a", "name=Ann");
    club.run("act", "member.pay", "a", "months=[1]");
    Path slip = Files.writeString(folder.resolve("slip.PDF"), "%PDF-");
    assertThat(club.run("act", "member.pay", "a", "months=2").out()).contains("EVIDENCE_MISSING");
    assertThat(
            club.run("act", "member.pay", "a", "months=2", "--evidence", "slip=" + slip).status())
        .isZero();

    CommandResult refused = club.run("act", "member.pay", "a", "months=3,4,5", "--json");
    assertThat(refused.status()).isEqualTo(1);
    CommandResult explained =
        club.runAs(
            "docket:auditor", "explain", Json.parse(refused.out()).path("recordId").asString());
    assertThat(explained.out())
        .containsPattern("FAILED +rules +size\\(input.months\\) <= 2")
        .contains("size(input.months) = 3")
        .containsPattern("source +cli");
    assertThat(club.run("explain", "no such/record").err()).contains("NOT_FOUND");
  }

  @Test
  void aSubjectsReportIsEmptyAfterAnErasure() {
    club.run("act", "visitor.create", "a/b c+", "name=Ann");
    assertThat(club.run("subject", "visitor", "a/b c+").err()).contains("docket:auditor");
    assertThat(club.runAs("docket:auditor", "subject", "Visitor", "a/b c+").out())
        .containsPattern("Now in club.visitor a/b c\\+\\R +name +Ann")
        .containsPattern("input/name +Ann");

    club.run("act", "visitor.erase", "a/b c+");

    assertThat(club.runAs("docket:auditor", "subject", "visitor", "a/b c+").out())
        .contains("erased at", "No personal values are held.");
  }

  @Test
  void aQueryFiltersSortsPagesAndGroups() {
    club.run("act", "member.create", "a", "name=Ann\u001b[2J", "qty=1");
    String position =
        Json.parse(club.run("act", "member.create", "b", "name=科果", "qty=20", "--json").out())
            .path("position")
            .asString();
    club.run("act", "member.create", "c", "name=Cy");

    assertThat(
            club.run(
                    "query",
                    "member",
                    "--select",
                    "name,qty",
                    "--where",
                    "qty>=1",
                    "--sort",
                    "-qty")
                .out()
                .lines())
        .containsExactly(
            "id  version  name          qty",
            "b         1  科果           20",
            "a         1  Ann\\u001b[2J    1");
    assertThat(ids("--as-of", position)).containsExactly("a", "b");
    assertThat(ids("--where", "qty is null")).containsExactly("c");
    assertThat(ids("--where", "qty in 1, 20", "--search", "ann")).containsExactly("a");
    String cursor =
        club.run("query", "member", "--limit", 2).err().strip().replaceFirst(".*--after ", "");
    assertThat(ids("--after", cursor)).containsExactly("b");
    assertThat(club.run("query", "member", "--limit", 1, "--count-up-to", 2).err())
        .startsWith("1 of at least 2 rows.");
    assertThat(club.run("query", "member", "--aggregate", "count,sum:qty", "--csv").out())
        .isEqualTo("count,sum_qty\r\n3,21\r\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      member --select NAME,Sponsor.Name --sort -Qty                            | id,version,name,sponsor.name
      member --group-by Level,BORN:Year --aggregate COUNT,countdistinct:Name   | level,born_year,count,countDistinct_name
      member --group-by born:year --aggregate sum:qty --sort -SUM_QTY,Born_Year | born_year,sum_qty
      member --group {"by":["level",{"field":"qty","as":"n"}]} --sort N,LEVEL   | level,n
      member names --include Lockers:HELD                                      | id,version,name,lockers
      """)
  void aQueryTakesNamesInAnyLetterCase(String flags, String header) {
    Object[] call = ("query " + flags + " --csv").split(" ");
    assertThat(club.runAs("docket:auditor", call).out().lines()).containsExactly(header);
  }

  @ParameterizedTest
  @CsvSource({
    "act member.craete, Did you mean 'member.create'",
    "act member.update name=x, Give the id",
    "act member.create nmae=x, Did you mean 'name'",
    "act member.create name=x name=y, given twice",
    "act member.create name=Ann Lee, Quote a value",
    "query member --where qty, is not a test",
    "query member --include locker:held, Did you mean 'lockers'",
    "query member --filter {, --filter is not valid JSON",
    "query member --csv --json, not both",
    "load member x.csv --encoding klingon, --encoding",
    "act member.create name=Zo\uFFFD, locale",
    "completion fish, SHELL"
  })
  void aWrongCallExitsWith2AndNamesItsCause(String call, String cause) {
    CommandResult run = club.run((Object[]) call.split(" "));
    assertThat(run.err()).contains(cause);
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void everyCommandIsCompletedAndHasAnExample() {
    String script = CommandResult.of("completion").out();
    String commands = CommandResult.of("--help").out().split("Commands:")[1];
    List<String> names =
        Pattern.compile("(?m)^  ([a-z]+) ")
            .matcher(commands)
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(names)
        .contains("act", "serve")
        .allSatisfy(
            name -> {
              assertThat(script).contains("_picocli_docket_" + name);
              assertThat(CommandResult.of(name, "--help").out()).as(name).contains("Example");
            });
  }

  private List<String> ids(String... flags) {
    CommandResult run =
        club.run(Stream.concat(Stream.of("query", "member", "--json"), Stream.of(flags)).toArray());
    return Json.parse(run.out()).path("rows").findValuesAsString("id");
  }
}
