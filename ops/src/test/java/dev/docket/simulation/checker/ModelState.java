package dev.docket.simulation.checker;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The reference model's state of one tenant between two units of work. It does not change once the
 * next has begun.
 */
final class ModelState {
  TenantModel model = new TenantModel();

  /** By key, the records that have committed something. */
  final Map<String, Record> records = new HashMap<>();

  /** The keys of the admitted graphs. The last is in force, and their number is the generation. */
  final List<String> graphs = new ArrayList<>();

  /** As {@link #graphs}, for programs. */
  List<Program> programs = List.of();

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
    copy.model = model.copy();
    copy.records.putAll(records);
    copy.graphs.addAll(graphs);
    copy.programs = programs;
    return copy;
  }

  Program program() {
    return programs.get(programs.size() - 1);
  }

  List<String> programKeys() {
    return programs.stream().map(Program::key).toList();
  }

  void deploy(List<Program> next) {
    Program before = programs.isEmpty() ? next.get(0) : program();
    programs = next;
    if (program().bonus() != before.bonus()) {
      model.migrate(program().bonus());
    }
  }

  /** Runs a request's commands from the first that its record, if it has one, has not committed. */
  Record execute(JsonNode request, Instant now, Record begun) {
    List<Long> committed = new ArrayList<>(begun.versions());
    List<Long> pending = new ArrayList<>();
    JsonNode commands = request.path("commands");
    boolean oneByOne = request.path("atomicity").asString("").equals("command");
    TenantModel draft = model.copy();
    try {
      for (int i = committed.size(); i < commands.size(); i++) {
        pending.add(draft.run(commands.get(i), program().limit(), now));
        if (oneByOne || i == commands.size() - 1) {
          draft.conclude(program().capped());
          model = draft.copy();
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
