package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Checks that every erasure was completed, and took the names that its pool's accounts had been
 * given and no others. A name that is given while an erasure is under way may go or stay.
 */
final class ErasureChecker {
  private final TenantLog log;
  private final List<Call> calls;
  private final SerialOrder order;
  private final List<Erasure> erasures = new ArrayList<>();

  private record Erasure(String subject, String record, long began, long completed) {}

  ErasureChecker(TenantLog log, List<Call> calls, SerialOrder order) {
    this.log = log;
    this.calls = calls;
    this.order = order;
  }

  /**
   * @param stored the entries of every log
   */
  void check(List<Entry> stored) {
    findErasures();
    for (Call call : calls) {
      JsonNode command = call.request().at("/commands/0");
      String name = command.at("/payload/holder").asString("");
      ModelState.Record record = order.executed.get(call.request().path("source").asString(""));
      if (!name.isEmpty() && record != null && record.status().equals("committed")) {
        TenantModel model = order.modelStates.get(record.position()).model;
        checkName(
            name,
            model.poolOf(command.path("id").asString()),
            record.position(),
            stored.stream().anyMatch(entry -> entry.payloadText().contains(name)));
      }
    }
  }

  private void findErasures() {
    Map<String, Long> completed = new HashMap<>();
    log.entries().stream()
        .filter(entry -> entry.type().equals("erasure.completed"))
        .forEach(
            entry ->
                HistoryViolation.unless(
                    completed.put(entry.stream(), entry.position()) == null,
                    "An erasure was completed twice",
                    entry));
    for (Entry entry : log.entries()) {
      if (entry.type().equals("instance.erased")) {
        Long end = completed.get("erasure/" + entry.tenant() + "/" + entry.position());
        HistoryViolation.unless(end != null, "An erasure was never completed", entry);
        String pool = entry.stream().substring(entry.stream().lastIndexOf('/') + 1);
        erasures.add(
            new Erasure(pool, entry.metadata().path("record").asString(), entry.position(), end));
      }
    }
  }

  private void checkName(String name, String subject, long given, boolean isInLog) {
    List<Erasure> overlapping =
        erasures.stream()
            .filter(erasure -> erasure.subject().equals(subject) && erasure.completed() > given)
            .toList();
    HistoryViolation.unless(
        isInLog || !overlapping.isEmpty(), "A name is gone that nobody erased", name, subject);
    for (Erasure erasure : overlapping) {
      if (erasure.began() > given) {
        HistoryViolation.unless(!isInLog, "An erased name is in the log", name, erasure);
        checkAnswers(name, erasure);
      }
    }
  }

  /** No call that begins after the erasure's first acknowledgement may be told the name. */
  private void checkAnswers(String name, Erasure erasure) {
    long acknowledged =
        calls.stream()
            .filter(call -> call.answer().path("recordId").asString("").equals(erasure.record()))
            .mapToLong(Call::ended)
            .min()
            .orElse(Long.MAX_VALUE);
    for (Call call : calls) {
      boolean isLater =
          call.began() > acknowledged
              || (call.kind() == Kind.QUERY
                  && call.answer().path("position").asLong(0) >= erasure.completed());
      HistoryViolation.unless(
          !isLater || !call.answer().toString().contains(name),
          "An erased name is in an answer",
          name,
          call);
    }
  }
}
