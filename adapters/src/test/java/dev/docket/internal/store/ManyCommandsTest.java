package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.PreflightActions;
import dev.docket.error.Problem;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.runtime.DocketSettings;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A request of many commands reads PostgreSQL in a few queries, and misses nothing. */
class ManyCommandsTest {
  private static final Actor TELLER = Actor.of("tess", "t", "teller");
  private static final int ROWS = 60;

  private final FaultyConnections wire = new FaultyConnections();
  private @Nullable DocketAssembly started;
  private DocketAssembly node;

  @BeforeEach
  void start() {
    node =
        DocketAssembly.start(
            DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL))
                .withConnections(wire));
    started = node;
    node.deployFile(SamplePrograms.ledger());
    assertThat(decide(many(0, ManyCommandsTest::customer))).isEqualTo("passes");
  }

  @AfterEach
  void stop() {
    if (started != null) {
      started.close();
    }
  }

  @Test
  void itsReadsDoNotGrowWithItsCommands() {
    wire.statements();

    assertThat(decide(many(0, n -> account("a" + n, "c" + n)))).isEqualTo("passes");

    assertThat(wire.statements()).hasSizeLessThan(ROWS);
  }

  @Test
  void aTakenIdOrValueAndAFullCollectionAreStillFound() {
    assertThat(decide(Stream.of("x", "y", "z").map(id -> account(id, "c7")).toList()))
        .isEqualTo("passes");
    List<ActionCommand> fresh = many(ROWS, ManyCommandsTest::customer);
    var sameEmail =
        ActionCommand.of("crm.customer.create", "d", Map.of("name", "D", "email", "M3@X.org"));
    var sameId = ActionCommand.of("crm.customer.create", "c3", Map.of("name", "D"));
    var noText = ActionCommand.of("crm.customer.create", "d", Map.of("name", "D", "email", 5));

    assertThat(decide(with(fresh, sameEmail))).isEqualTo("UNIQUE_VIOLATION at 60");
    assertThat(decide(with(fresh, sameId))).isEqualTo("UNIQUE_VIOLATION at 60");
    assertThat(decide(with(fresh, noText))).endsWith(" at 60");
    assertThat(decide(many(0, n -> account("a" + n, "c" + n)))).endsWith("TOO_MANY_ACCOUNTS at 7");
  }

  /** Preflights and executes, which must agree. */
  private String decide(List<ActionCommand> commands) {
    ActionRequest request = ActionRequest.of(commands);
    String foretold = outcome(node.call(new PreflightActions(TELLER, request)).error());
    assertThat(outcome(node.call(new ExecuteActions(TELLER, request)).error())).isEqualTo(foretold);
    return foretold;
  }

  private static String outcome(@Nullable Problem error) {
    return error == null ? "passes" : error.code() + " at " + error.command().orElse(-1);
  }

  private static List<ActionCommand> many(int from, IntFunction<ActionCommand> command) {
    return IntStream.range(from, from + ROWS).mapToObj(command).toList();
  }

  private static List<ActionCommand> with(List<ActionCommand> commands, ActionCommand last) {
    return Stream.concat(commands.stream(), Stream.of(last)).toList();
  }

  private static ActionCommand customer(int n) {
    return ActionCommand.of(
        "crm.customer.create", "c" + n, Map.of("name", "C", "email", "m" + n + "@x.org"));
  }

  private static ActionCommand account(String id, String owner) {
    return ActionCommand.of("bank.account.create", id, Map.of("number", id, "owner", owner));
  }
}
