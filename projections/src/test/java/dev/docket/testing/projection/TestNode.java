package dev.docket.testing.projection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.query.QueryService;
import java.util.List;
import java.util.Map;

/**
 * What the contracts for read models and queries need of a node: an {@link InMemoryNode}, or a
 * whole runtime on another database.
 */
public interface TestNode extends Docket, AutoCloseable {
  void deploy(String yaml);

  ReadStore store();

  Rebuilder rebuilder();

  AsyncReadModelRunner asyncModels();

  QueryService queries();

  default Program program() {
    return store().read(ReadSnapshot::program);
  }

  /** Executes one command, which must commit. */
  default ActionRecord commit(Actor actor, String action, String id, Map<String, ?> payload) {
    ActionRecord record =
        call(new ExecuteActions(actor, ActionRequest.of(ActionCommand.of(action, id, payload))));
    assertThat(record.error()).isNull();
    return record;
  }

  /** Runs a statement on a connection of its own, and commits. */
  default void executeSql(String statement) {
    store()
        .runJob(
            job -> {
              job.sql().execute(statement);
              job.commit();
              return null;
            });
  }

  /** The names of the tables that start with a prefix. */
  default List<String> tables(String prefix) {
    return store()
        .runJob(
            job ->
                job.sql()
                    .fetch(
                        "select table_name from information_schema.tables where left(table_name, ?) = ?",
                        prefix.length(),
                        prefix)
                    .getValues(0, String.class));
  }

  @Override
  void close();
}
