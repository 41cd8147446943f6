package dev.docket.simulation.checker;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The reference model's state between two units of work. It does not change once the next has
 * begun.
 */
final class ModelState {
  final Map<String, TenantModel> model = new HashMap<>();

  /** By tenant and key, the records that have committed something. */
  final Map<List<String>, Record> records = new HashMap<>();

  /**
   * By tenant, the keys of the graphs that were admitted: the last is in force, and their number is
   * the generation.
   */
  final Map<String, List<String>> graphs = new HashMap<>();

  /** As {@link #graphs}, for programs. */
  final List<String> programs = new ArrayList<>();

  int limit;
  boolean capped;

  /** A record as it stands, with the version that each committed command left. */
  record Record(
      String id,
      long position,
      JsonNode commands,
      String status,
      String code,
      List<Long> versions) {
    boolean isShownBy(JsonNode answer) {
      return answer.path("recordId").asString("").equals(id)
          && answer.path("position").asLong(0) == position
          && answer.path("status").asString("").equals(status)
          && answer.at("/error/code").asString("").equals(code)
          && versionsIn(answer).equals(versions);
    }

    static List<Long> versionsIn(JsonNode recordOrJournal) {
      return recordOrJournal
          .path("results")
          .valueStream()
          .map(result -> result.path("version").asLong())
          .toList();
    }

    boolean isResumedBy(JsonNode request) {
      return status.equals("partial") && request.path("resume").asBoolean(false);
    }
  }

  ModelState copy() {
    var copy = new ModelState();
    copy.model.putAll(model);
    copy.records.putAll(records);
    copy.graphs.putAll(graphs);
    copy.programs.addAll(programs);
    copy.limit = limit;
    copy.capped = capped;
    return copy;
  }

  TenantModel model(String tenant) {
    return model.getOrDefault(tenant, new TenantModel());
  }

  List<String> graphs(String tenant) {
    return graphs.getOrDefault(tenant, List.of());
  }

  boolean exceedsCap() {
    return model.values().stream().anyMatch(TenantModel::exceedsCap);
  }

  /** Runs a request's commands from the first that its record, if it has one, has not committed. */
  Record execute(String tenant, JsonNode request, Instant now, Record begun) {
    List<Long> committed = new ArrayList<>(begun.versions());
    List<Long> pending = new ArrayList<>();
    JsonNode commands = request.path("commands");
    boolean oneByOne = request.path("atomicity").asString("").equals("command");
    TenantModel draft = model(tenant).copy();
    try {
      for (int i = committed.size(); i < commands.size(); i++) {
        pending.add(draft.run(commands.get(i), limit, now));
        if (oneByOne || i == commands.size() - 1) {
          draft.conclude(capped);
          model.put(tenant, draft.copy());
          committed.addAll(pending);
          pending.clear();
        }
      }
      return new Record(begun.id(), begun.position(), commands, "committed", "", committed);
    } catch (TenantModel.Refusal refusal) {
      return new Record(
          begun.id(),
          begun.position(),
          commands,
          committed.isEmpty() ? "denied" : "partial",
          refusal.getMessage(),
          committed);
    }
  }
}
