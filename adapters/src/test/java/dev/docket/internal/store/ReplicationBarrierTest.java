package dev.docket.internal.store;

import static dev.docket.internal.store.FaultyConnections.proxy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class ReplicationBarrierTest {
  private final Thread reader = Thread.currentThread();
  private final Queue<Runnable> beforeStatement = new ArrayDeque<>();
  private final List<String> statements = new ArrayList<>();

  @Test
  void aReadThatMeetsItsOwnNodesCommitDoesNotAskForReplicas() {
    var settings = DocketSettings.of(Location.url(TestDatabases.postgresUrl()));
    try (var docket = DocketAssembly.start(settings.withConnections(this::watch))) {
      beforeStatement.add(
          () -> {
            docket.deployFile(SamplePrograms.ledger());
            statements.clear();
          });

      long generation = docket.engine().store().read(snapshot -> snapshot.program().generation());

      assertThat(generation).isOne();
      assertThat(statements)
          .isNotEmpty()
          .noneMatch(sql -> sql.contains("synchronous_standby_names"));
    }
  }

  private DataSource watch(DataSource source) {
    return proxy(
        DataSource.class,
        source,
        (method, arguments, call) ->
            method.equals("getConnection") ? watch((Connection) call.call()) : call.call());
  }

  private Connection watch(Connection connection) {
    return proxy(
        Connection.class,
        connection,
        (method, arguments, call) -> {
          if (method.equals("prepareStatement") && Thread.currentThread().equals(reader)) {
            Optional.ofNullable(beforeStatement.poll()).ifPresent(Runnable::run);
            statements.add((String) arguments[0]);
          }
          return call.call();
        });
  }
}
