package dev.docket.simulation.checker;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.json.Json;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Histories written by hand, on each side of what Docket promises. */
class CheckerRulesTest {
  private static final Instant MIDNIGHT = Instant.parse("2030-01-02T00:00:00Z");
  private static final Instant BEFORE = MIDNIGHT.minusSeconds(1);
  private static final Instant AFTER = MIDNIGHT.plusSeconds(1);

  private final List<Call> calls = new ArrayList<>();
  private final List<Unit> units = new ArrayList<>();

  @Test
  void aFiringMustTakeAnAccountThatWasAcknowledgedBeforeIt() {
    openAccount(BEFORE);

    assertThatThrownBy(() -> ScheduleChecker.check(order(), calls, BEFORE, AFTER))
        .hasMessageContaining("A firing missed an account");
  }

  @Test
  void aFiringMayLeaveOutAnAccountThatWasStillCommitting() {
    openAccount(AFTER);

    assertThatCode(() -> ScheduleChecker.check(order(), calls, BEFORE, AFTER))
        .doesNotThrowAnyException();
  }

  @Test
  void aKeyMayBeRepeatedWithAnotherNameOnlyOnceTheNameIsErased() {
    openAccount(BEFORE);
    Call signed = commit(signing("a1", "Ada"), 2, BEFORE);
    assertThatThrownBy(() -> checkRepeat(signed, signing("a1", "Bo")))
        .hasMessageContaining("justifies an answer");

    commit(request("m.pool.erase", "p0", Map.of()), 2, BEFORE);

    assertThatCode(() -> checkRepeat(signed, signing("a1", "Bo"))).doesNotThrowAnyException();
    assertThatThrownBy(() -> checkRepeat(signed, signing("a2", "Bo")))
        .hasMessageContaining("justifies an answer");
  }

  private void checkRepeat(Call first, ObjectNode request) {
    ObjectNode answer = ((ObjectNode) first.answer().deepCopy()).put("deduped", true);
    var all = new ArrayList<>(calls);
    all.add(new Call(100, 101, AFTER, 0, Kind.EXECUTE, "t", request, answer));
    new SerializabilityChecker(order(), false).check(all);
  }

  private void openAccount(Instant answeredAt) {
    commit(request("m.pool.create", "p0", Map.of()), 1, BEFORE);
    commit(request("m.account.create", "a1", Map.of("pool", "p0")), 1, answeredAt);
  }

  /** Decided before midnight. The log has it as an erasure would leave it. */
  private Call commit(ObjectNode request, int version, Instant answeredAt) {
    long end = 2L * units.size() + 2;
    String id = "r" + end;
    request.put("source", id);
    ObjectNode stored = request.deepCopy();
    stored.withObject("/commands/0/payload").putNull("holder");
    var seed = Map.of("source", id, "at", BEFORE.toString(), "generation", 1, "request", stored);
    var answer =
        Map.of(
            "recordId",
            id,
            "position",
            end,
            "status",
            "committed",
            "results",
            List.of(Map.of("version", version)));
    units.add(
        new Unit(
            List.of(
                new Entry(end - 1, id, "action.seed", "t", "{}", Json.text(seed), ""),
                new Entry(end, id, "action.journal", "t", "{}", Json.text(answer), ""))));
    var call = new Call(end - 1, end, answeredAt, 0, Kind.EXECUTE, "t", request, Json.tree(answer));
    calls.add(call);
    return call;
  }

  private SerialOrder order() {
    var log = new TenantLog("t", "main", 0, 1, units);
    return new SerialOrder(log, calls, List.of(new Program("first", 10, false, 0)));
  }

  private static ObjectNode signing(String account, String name) {
    return request("m.account.identity.sign", account, Map.of("holder", name))
        .put("idempotencyKey", "key");
  }

  private static ObjectNode request(String action, String id, Map<String, String> payload) {
    return Json.object()
        .set(
            "commands", Json.tree(List.of(Map.of("action", action, "id", id, "payload", payload))));
  }
}
