package dev.docket.cli;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.token.SharedKey;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** The demo's sample data, and the calls that show it. */
final class LedgerDemo {
  private static final Actor TELLER = Actor.of("tess", "default", "teller");
  private static final Actor CUSTOMER = Actor.of("ann", "default", "customer");
  private static final Actor AUDITOR = Actor.of("audrey", "default", Roles.AUDITOR);
  private static final Duration TOKEN_LIFE = Duration.ofDays(1);

  /** Comments are the shell's ":" command, since zsh takes no "#" at its prompt. */
  private static final String TOUR =
      """
      The ledger is serving at {url}, from {program}.
      Ctrl-C stops it and deletes its data. Paste these into another terminal:

      URL={url}
      TELLER='Authorization: Bearer {teller}'
      ANN='Authorization: Bearer {customer}'
      AUDITOR='Authorization: Bearer {auditor}'

      : 1. A teller sees every account, and Ann sees her own
      curl -sw '\\n' -H "$TELLER" $URL/entities/bank.account/projections/list
      curl -sw '\\n' -H "$ANN" $URL/entities/bank.account/projections/mine

      : 2. Ann pays Bob. Sent again with the same key, it moves nothing and gives the same record
      curl -sw '\\n' -H "$ANN" -H 'Idempotency-Key: rent-1' $URL/entities/bank.account/a1/funds/transfer \\
        -d '{"to": "b1", "amount": "25.00"}'

      : 3. She tries to pay more than she has, and is refused
      REFUSED=$(curl -s -H "$ANN" $URL/actions/execute -d '{"commands": [
        {"action": "bank.account.funds.transfer", "id": "a1", "payload": {"to": "b1", "amount": "5000.00"}}]}')
      echo "$REFUSED"

      : 4. The refusal is a record too. An auditor sees each check, and the values that decided it
      RECORD=$(echo "$REFUSED" | sed 's/.*"recordId":"\\([^"]*\\)".*/\\1/')
      curl -sw '\\n' -H "$AUDITOR" $URL/actions/records/$RECORD/explain

      : 5. What Ann may do
      curl -sw '\\n' -H "$ANN" -X POST $URL/capabilities
      """;

  private LedgerDemo() {}

  static void enterSampleData(Docket docket) {
    commit(
        docket,
        customer("ann", "Ann Okafor"),
        account("a1", "1001", "ann"),
        deposit("a1", "500.00"));
    commit(docket, account("a2", "1002", "ann"), deposit("a2", "1200.00"));
    commit(
        docket,
        customer("bob", "Bob Lindqvist"),
        account("b1", "2001", "bob"),
        deposit("b1", "80.00"));
  }

  static String tour(String url, SharedKey key, Path program) {
    Instant expiresAt = Instant.now().plus(TOKEN_LIFE);
    return TOUR.replace("{url}", url)
        .replace("{teller}", key.sign(TELLER, expiresAt))
        .replace("{customer}", key.sign(CUSTOMER, expiresAt))
        .replace("{auditor}", key.sign(AUDITOR, expiresAt))
        .replace("{program}", program.toString());
  }

  private static ActionCommand customer(String login, String name) {
    return ActionCommand.of(
        "crm.customer.create",
        login,
        Map.of("name", name, "login", login, "email", login + "@example.com"));
  }

  private static ActionCommand account(String id, String number, String owner) {
    return ActionCommand.of("bank.account.create", id, Map.of("number", number, "owner", owner));
  }

  private static ActionCommand deposit(String account, String amount) {
    return ActionCommand.of("bank.account.funds.deposit", account, Map.of("amount", amount));
  }

  private static void commit(Docket docket, ActionCommand... commands) {
    Problem error =
        docket
            .call(new ExecuteActions(TELLER, ActionRequest.of(commands).withSource("demo")))
            .error();
    if (error != null) {
      throw new RefusedException(error);
    }
  }
}
