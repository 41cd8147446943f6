package dev.docket.internal.demo;

/** Calls that show the ledger sample from a shell. */
final class LedgerTour {
  /** Comments are the shell's ":" command, since zsh takes no "#" at its prompt. */
  private static final String TOUR =
      """
      To try the HTTP protocol, paste these into another terminal:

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

  private LedgerTour() {}

  static String of(String url, DemoTokenServlet tokens) {
    return TOUR.replace("{url}", url)
        .replace("{teller}", tokens.token(LedgerSample.TELLER))
        .replace("{customer}", tokens.token(LedgerSample.CUSTOMER))
        .replace("{auditor}", tokens.token(Sample.AUDITOR));
  }
}
