package dev.docket.client;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.server.NotesServer;
import dev.docket.internal.server.Server;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.testing.Shared;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** The server that the client's tests share. They keep apart by tenant. */
final class TillServer {
  static final String SECRET = "a secret of thirty-two bytes or more";
  static final TokenSupplier TOKENS = TokenSupplier.signingWith(SECRET);
  static final Path PROGRAM =
      Shared.root().resolve("ops/src/test/resources/dev/docket/client/till.yaml");
  static final QueryRequest TABS = QueryRequest.of("shop.tab", "list");

  private static final Path DATA = NotesServer.temporaryFolder();
  private static final Server SERVER =
      Server.startIsolated(
          Map.of(
              "docket.data",
              DATA.toString(),
              "docket.blueprint",
              PROGRAM.toString(),
              "docket.jwt.secret",
              SECRET,
              "server.port",
              "0"));

  static final URI URL = URI.create(SERVER.url());
  static final DocketAssembly EMBEDDED = SERVER.docket();
  static final DocketClient CLIENT = new DocketClient(URL, TOKENS);

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  SERVER.close();
                  FileSystemUtils.deleteRecursively(DATA.toFile());
                }));
  }

  private TillServer() {}

  /** An actor with every role, in a new tenant that has the one tab. */
  static Actor withTab(String id) {
    Actor actor =
        Actor.of(
            "zoë", "t/" + UUID.randomUUID(), "clerk", Roles.ADMIN, Roles.AUDITOR, Roles.OPERATOR);
    EMBEDDED.call(execute(actor, ActionCommand.of("shop.tab.create", id, Map.of())));
    return actor;
  }

  static ExecuteActions execute(Actor actor, ActionCommand command) {
    return new ExecuteActions(actor, ActionRequest.of(command));
  }

  static ExecuteActions pay(Actor actor, String id, String amount) {
    return execute(
        actor,
        ActionCommand.of("shop.tab.identity.pay", id, Map.of("amount", new BigDecimal(amount))));
  }

  static String paid(Actor actor) {
    return EMBEDDED.call(new RunQuery(actor, TABS)).rows().get(0).text("paid");
  }
}
