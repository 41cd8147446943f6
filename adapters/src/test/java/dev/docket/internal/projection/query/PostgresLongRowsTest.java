package dev.docket.internal.projection.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.projection.TestNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class PostgresLongRowsTest {
  private static final String PROGRAM =
      """
      blueprint: notes
      roles: [clerk]
      modules:
        m:
          entities:
            note:
              facets:
                identity:
                  fields:
                    text: {type: string, maxLength: 1000000}
                    rank: {type: integer}
                  actions: {create: {roles: [clerk]}}
              projections:
                all: {roles: [clerk], fields: [text, rank]}
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sort': [{'field': 'rank'}]}",
        "{'group': {'by': ['rank'], 'aggregates': [{'fn': 'max', 'field': 'text'}]}}"
      })
  void aPageThatNoIndexOrdersEndsWhenFullAndTheNextGoesOn(String members) {
    var ann = Actor.of("ann", "acme", "clerk");
    var settings = DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL));
    try (TestNode docket = new RuntimeNode(DocketAssembly.start(settings))) {
      docket.deploy(PROGRAM);
      for (int rank = 10; rank > 0; rank--) {
        docket.commit(
            ann, "m.note.create", null, Map.of("rank", rank, "text", "x".repeat(600_000)));
      }
      ObjectNode json = QueryRequest.of("m.note", "all").toJson();
      var request =
          QueryRequest.read(json.setAll((ObjectNode) Json.parse(members.replace('\'', '"'))));

      List<List<Integer>> pages = new ArrayList<>();
      String cursor = null;
      do {
        QueryRecord page = docket.call(new RunQuery(ann, request.after(cursor)));
        assertThat(page.total()).isEqualTo(10);
        pages.add(Json.trees(page.rows()).stream().map(row -> row.get("rank").intValue()).toList());
        cursor = page.page().next();
      } while (cursor != null);

      assertThat(pages).hasSizeGreaterThan(1);
      assertThat(pages.stream().flatMap(List::stream))
          .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    }
  }
}
