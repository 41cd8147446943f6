package dev.docket.internal.store;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A node with the smallest program, for tests of the store beneath it. */
final class NotesNode {
  static final Actor CLERK = Actor.of("clerk", "t", "clerk", Roles.AUDITOR);
  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);
  static final String PROGRAM =
      """
      blueprint: notes
      roles: [clerk]
      modules:
        desk:
          entities:
            note:
              facets:
                identity:
                  fields: {title: {type: string}}
                  actions: {create: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], fields: [title]}
      """;

  private NotesNode() {}

  static DocketAssembly start(Location location) {
    return start(DocketSettings.of(location));
  }

  static DocketAssembly start(DocketSettings settings) {
    DocketAssembly node = DocketAssembly.start(settings);
    node.deployFile(ProgramSource.ofTexts(Map.of("notes.yaml", PROGRAM)));
    return node;
  }

  static ActionRecord create(DocketAssembly node, String title) {
    return node.call(
        new ExecuteActions(
            CLERK,
            ActionRequest.of(ActionCommand.of("desk.note.create", null, Map.of("title", title)))));
  }

  static List<String> titles(DocketAssembly node) {
    return Json.trees(node.call(new RunQuery(CLERK, QueryRequest.of("desk.note", "list"))).rows())
        .stream()
        .map(row -> row.path("title").asString())
        .toList();
  }

  /** Changes the store behind its nodes' backs. */
  static void execute(Location location, String... statements) throws SQLException {
    try (Connection connection = DataSources.of(location).getConnection()) {
      for (String statement : statements) {
        connection.createStatement().execute(statement);
      }
    }
  }
}
