package dev.docket.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class QueryExportTest {
  private static final int ROWS = 1_050;
  private static final ClubTenant CLUB = new ClubTenant();

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    String text =
        IntStream.range(0, ROWS)
            .mapToObj(index -> "m" + index + ",M")
            .collect(joining("\n", "id,name\n", "\n"));
    CLUB.run("load", "member", Files.writeString(folder.resolve("members.csv"), text));
  }

  /** Each write swaps two rows between the first page and the last. */
  @Test
  void anExportUnderWritesHasEveryRowOnceWithoutHistory() {
    var done = new AtomicBoolean();
    ServerClient writer = CLUB.client().retryingWhileBusy();
    var writes =
        CompletableFuture.runAsync(
            () -> {
              for (int turn = 0; !done.get(); turn++) {
                writer.post(
                    "/actions/execute",
                    Map.of("commands", List.of(rename(turn % 2, "A"), rename(1 - turn % 2, "Z"))));
              }
            });
    try {
      for (int round = 0; round < 8; round++) {
        CommandResult export = CLUB.runAs("usher", "query", "member", "names", "--csv");
        assertThat(export.out().lines().skip(1).map(line -> line.split(",", 2)[0]))
            .hasSize(ROWS)
            .doesNotHaveDuplicates();
      }
    } finally {
      done.set(true);
      writes.join();
    }
  }

  @Test
  void everyPageIsOfOnePosition() {
    List<JsonNode> pages = new ArrayList<>();
    CLUB.client()
        .export(
            Json.parse("{\"entity\": \"club.member\", \"projection\": \"list\"}"), 250, pages::add);
    assertThat(pages).hasSize(3);
    assertThat(pages.stream().map(page -> page.path("position")).distinct()).hasSize(1);
  }

  @Test
  void aLimitAPastAndARefusalHoldAsInAQuery() {
    assertThat(CLUB.run("query", "member", "--csv", "--limit", 1_001).out().lines()).hasSize(1_002);
    assertThat(CLUB.run("query", "member", "--csv", "--as-of", 0).out().lines()).hasSize(1);
    CommandResult refused = CLUB.runAs("usher", "query", "member", "list", "--csv");
    assertThat(refused.err()).contains("ACCESS_DENIED");
    assertThat(refused.out()).isEmpty();
  }

  @Test
  void reportsAndIncludedMembersAreExportedToo() {
    var club = new ClubTenant();
    List<Map<String, Object>> commands =
        List.of(
            Map.of(
                "action",
                "club.member.create",
                "id",
                "a",
                "payload",
                Map.of("name", "A", "born", "2021-01-03")),
            Map.of(
                "action",
                "club.member.create",
                "id",
                "b",
                "payload",
                Map.of("name", "B", "born", "2020-12-28")),
            Map.of("action", "club.locker.create", "id", "l", "payload", Map.of("holder", "a")));
    club.client().post("/actions/execute", Map.of("commands", commands));
    String ages = "{\"by\": [{\"field\": \"born\", \"bounds\": [\"2021-01-01\"]}]}";

    assertThat(club.run("query", "member", "--group-by", "born:week", "--csv").out().lines())
        .containsExactly("born_week,count", "\"2020-W53\",2");
    assertThat(club.run("query", "member", "--group", ages, "--csv").out().lines())
        .containsExactly("born", "0", "1");
    assertThat(
            club.runAs(
                    "docket:auditor",
                    "query",
                    "member",
                    "names",
                    "--include",
                    "lockers:held",
                    "--csv")
                .out()
                .replace("\"", "")
                .lines())
        .containsExactly(
            "id,version,name,lockers",
            "a,1,A,{rows:[{id:l,version:1,holder:a}],total:1}",
            "b,1,B,{rows:[],total:0}");
  }

  private static Map<String, Object> rename(int index, String name) {
    return Map.of(
        "action", "club.member.update", "id", "m" + index, "payload", Map.of("name", name));
  }
}
