package dev.docket.internal.discovery;

import static dev.docket.internal.discovery.LibraryProgram.DISCOVERY;
import static dev.docket.testing.DecisionHarness.CLERK;
import static dev.docket.testing.DecisionHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Error;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.query.Operator;
import dev.docket.testing.DecisionHarness;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class OpenApiWriterTest {
  private static final ObjectNode DOCUMENT = DISCOVERY.openApi(CLERK);

  @Test
  void aStandardParserAcceptsItWithAndWithoutAProgram() {
    var none = new Discovery(EffectiveBlueprint.EMPTY, 0, List.of());

    for (ObjectNode document : List.of(DOCUMENT, none.openApi(CLERK))) {
      SwaggerParseResult parsed = new OpenAPIV3Parser().readContents(Json.text(document));
      assertThat(parsed.getMessages()).isEmpty();
      assertThat(parsed.isOpenapi31()).isTrue();
      assertThat(document.findValuesAsString("$ref"))
          .allMatch(target -> document.at(target.substring(1)).isObject(), "resolves");
    }
  }

  @Test
  void aFilterListsEveryOperator() {
    assertThat(DOCUMENT.at("/components/schemas/Filter/properties/op/enum"))
        .map(JsonNode::asString)
        .hasSize(Operator.values().length)
        .contains("eq", "startsWith");
  }

  @Test
  void everyProjectionAndEveryActionThatACallerCouldTakeHasARoute() {
    assertThat(DOCUMENT.get("paths").propertyStream())
        .flatExtracting(
            path ->
                path.getValue().propertyNames().stream()
                    .map(method -> method + " " + path.getKey())
                    .toList())
        .contains("get /manifest", "post /actions/execute", "post /query")
        .filteredOn(route -> route.contains("/entities/"))
        .containsExactlyInAnyOrder(
            "get /entities/people.member/projections/list",
            "get /entities/people.member/projections/list/{id}",
            "post /entities/people.member",
            "patch /entities/people.member/{id}",
            "delete /entities/people.member/{id}",
            "get /entities/lending.loan/projections/all",
            "get /entities/lending.loan/projections/all/{id}",
            "get /entities/lending.loan/projections/mine",
            "get /entities/lending.loan/projections/mine/{id}",
            "post /entities/lending.loan",
            "post /entities/lending.loan/{id}/term/renew",
            "post /entities/lending.loan/{id}/term/giveBack");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | people.member.identity.create | {'name': 'Bo', 'card': '12', 'tier': null}
          false | people.member.identity.create | {}
          false | people.member.identity.create | {'name': 'Bo', 'card': '12x'}
          false | people.member.identity.create | {'name': 'Bo', 'tier': 'lead'}
          false | people.member.identity.create | {'name': 'Bo', 'loanCount': 1}
          true  | people.member.identity.update | {}
          true  | people.member.identity.update | {'born': null}
          false | people.member.identity.update | {'name': null}
          false | people.member.identity.update | {'card': '1'}
          true  | lending.loan.term.renew       | {'days': 1}
          false | lending.loan.term.renew       | {'days': 0}
          false | lending.loan.term.renew       | {'days': '1'}
          true  | lending.loan.term.giveBack    | {'fines': [{'amount': '1.50'}, {'amount': 2}]}
          false | lending.loan.term.giveBack    | {'fines': [{'amount': 0}]}
          false | lending.loan.term.giveBack    | {'fines': [{'amount': 'much'}]}
          false | lending.loan.term.giveBack    | {'fines': [{'amount': 1}, {'amount': 1}, {'amount': 1}]}
          """)
  void aPayloadsSchemaAgreesWithThePayloadStage(boolean valid, String action, String payload) {
    String request =
        "{'commands': [{'action': '%s', 'id': 'x', 'payload': %s}]}".formatted(action, payload);
    String outcome =
        DecisionHarness.outcome(
            new DecisionHarness(LibraryProgram.PROGRAM)
                .as("cleo", "clerk", "reader")
                .send(action, "x", payload));

    assertThat(violations("ActionRequest", json(request)).isEmpty()).isEqualTo(valid);
    assertThat(!outcome.equals("PAYLOAD_INVALID")).isEqualTo(valid);
  }

  @Test
  void rowsAreTyped() {
    String row = "people.member.list.Row";

    String start = "{'id': 'a', 'version': 1, 'name': 'Bo', 'card': null";

    assertThat(violations(row, json(start + ", 'loanCount': 2}"))).isEmpty();
    assertThat(violations(row, json(start + ", 'loanCount': '2'}"))).hasSize(1);
    assertThat(violations(row, json(start + "}"))).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | {'name': null}
          true  | {'members': 3}
          true  | {'loans': {'total': 1, 'rows': [{'status': 'out'}]}}
          false | {'loans': {'total': 1, 'rows': [{'status': 'lost'}]}}
          false | {'loanCount': '2'}
          """)
  void aQuerysRowHasAnyOfTheFieldsCollectionsAndGroupColumns(boolean valid, String row) {
    assertThat(violations("people.member.QueryRow", json(row)).isEmpty()).isEqualTo(valid);
  }

  @Test
  void aManifestMeetsItsOwnSchema() {
    assertThat(violations("Manifest", Json.tree(DISCOVERY.manifest(CLERK)))).isEmpty();
    assertThat(violations("Manifest", Json.object())).isNotEmpty();
  }

  private static List<Error> violations(String schema, JsonNode value) {
    ObjectNode root = JsonSchemas.reference(schema).set("components", DOCUMENT.get("components"));
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(root)
        .validate(value);
  }
}
