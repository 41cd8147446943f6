package dev.docket.testing.projection;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModel;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** A node with a small program of jars on a shelf and the record index, for the audit tests. */
public final class Pantry implements AutoCloseable {
  public static final Actor ANN = Actor.of("ann", "home", "cook");
  public static final Actor BOB = Actor.of("bob", "home", "cook");
  public static final Actor AUDITOR = Actor.of("audrey", "home", Roles.AUDITOR);
  public static final Actor OTHER_AUDITOR = Actor.of("audrey", "elsewhere", Roles.AUDITOR);

  public static final String PROGRAM =
      """
      blueprint: pantry
      roles: [cook]
      config:
        scoop: {type: integer, value: 100}
      modules:
        pantry:
          errors:
            TOO_LITTLE: {message: Too little is left.}
          entities:
            shelf:
              facets:
                identity:
                  fields:
                    jars: {type: collection, of: pantry.jar, by: shelf}
                    load: {type: integer, sum: jars.grams}
                  actions: {create: {roles: [cook]}}
            jar:
              facets:
                identity:
                  fields:
                    label: {type: string}
                    shelf: {type: ref, to: pantry.shelf}
                  actions: {create: {roles: [cook]}, delete: {roles: [cook]}}
                content:
                  fields:
                    grams: {type: integer, default: 0}
                  invariants:
                    covered: {check: self.grams >= 0, error: TOO_LITTLE}
                  actions:
                    fill:
                      roles: [cook]
                      input: {grams: {type: integer, required: true}}
                      rules:
                        modest: {check: input.grams <= config.scoop}
                      set: {grams: self.grams + input.grams}
                    pour:
                      roles: [cook]
                      input:
                        into: {type: ref, to: pantry.jar, required: true}
                        grams: {type: integer, required: true}
                      set: {grams: self.grams - input.grams}
                      then:
                        - {action: pantry.jar.content.fill, id: input.into.id, payload: {grams: input.grams}}
                      emit:
                        Poured: {grams: input.grams}
      """;

  /** The program with the jar's entity and its label renamed. */
  public static final String RENAMED =
      PROGRAM
          .replace("pantry.jar", "pantry.pot")
          .replace("      jar:\n", "      pot:\n        renamedFrom: jar\n")
          .replace("label: {type: string", "tag: {renamedFrom: label, type: string");

  public final RecordIndex index = new RecordIndex(new ProgramCache());
  public final InMemoryNode node;
  public final InMemoryStore store;

  /**
   * The first record, which creates the shelf {@code s} with the empty jars {@code a} and {@code
   * b}.
   */
  public final String stocked;

  public Pantry(ReadModel<?>... models) {
    node =
        new InMemoryNode(
            Clock.fixed(Instant.parse("2026-03-02T09:00:00Z"), ZoneOffset.UTC),
            List.of(models),
            List.of(index));
    store = node.store();
    node.deploy(PROGRAM);
    stocked = send(ActionCommand.of("pantry.shelf.create", "s", Map.of()), jar("a"), jar("b"));
  }

  /** Sends the commands as Ann, and returns the record's id. */
  public String send(ActionCommand... commands) {
    return send(ANN, ActionRequest.of(commands));
  }

  public String send(Actor actor, ActionRequest request) {
    return node.call(new ExecuteActions(actor, request)).recordId();
  }

  public static ActionCommand jar(String id) {
    return ActionCommand.of("pantry.jar.create", id, Map.of("label", "salt", "shelf", "s"));
  }

  public static ActionCommand fill(String id, int grams) {
    return ActionCommand.of("pantry.jar.content.fill", id, Map.of("grams", grams));
  }

  public static ActionCommand pour(String from, String into, int grams) {
    return ActionCommand.of("pantry.jar.content.pour", from, Map.of("into", into, "grams", grams));
  }

  @Override
  public void close() {
    node.close();
  }
}
