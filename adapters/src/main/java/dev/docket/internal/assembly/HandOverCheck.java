package dev.docket.internal.assembly;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Anchor;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.proof.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks that the two chains of each move tell the same story. Each chain's own check has shown
 * that the copies add up to the digest in the arrival, so this completes the proof that they are
 * the events which left.
 */
record HandOverCheck(List<MaintainedLog> logs) {

  List<Finding> findings() {
    // Departures are read first, so that one whose move has ended finds its arrival.
    Map<Move, MoveEvent.Departed> departed = new HashMap<>();
    List<MoveEvent.Departed> ended = new ArrayList<>();
    for (MaintainedLog log : logs) {
      for (LoggedEvent event : log.events(MoveEvent.Departed.class, MoveEvent.Ended.class)) {
        Move move = ((MoveEvent) event.payload()).move();
        if (event.payload() instanceof MoveEvent.Departed departure) {
          departed.put(move, departure);
        } else if (log.name().equals(move.from()) && departed.containsKey(move)) {
          ended.add(departed.get(move));
        }
      }
    }
    List<Finding> findings = new ArrayList<>();
    for (MaintainedLog log : logs) {
      for (LoggedEvent event : log.events(MoveEvent.Arrived.class)) {
        var arrived = (MoveEvent.Arrived) event.payload();
        ended.removeIf(departure -> departure.move().equals(arrived.move()));
        if (find(arrived.move().from()).isPresent() && !matchesDeparture(arrived)) {
          findings.add(finding(arrived.move(), "has an arrival that does not match its departure"));
        }
      }
    }
    ended.stream()
        .filter(departure -> find(departure.move().to()).isPresent())
        .forEach(departure -> findings.add(finding(departure.move(), "has ended with no arrival")));
    return findings;
  }

  private boolean matchesDeparture(MoveEvent.Arrived arrived) {
    Move move = arrived.move();
    return entryAt(move.from(), arrived.departure())
        .map(entry -> LogFormat.CODEC.decode(entry).payload())
        .filter(
            event ->
                event instanceof MoveEvent.Departed departed
                    && departed.move().equals(move)
                    && departed.history().equals(arrived.history())
                    && entryAt(move.to(), departed.target()).isPresent())
        .isPresent();
  }

  private Optional<LogEntry> entryAt(String name, Anchor anchor) {
    return find(name)
        .flatMap(log -> log.store().runJob(job -> job.log().at(anchor.position())))
        .filter(entry -> Anchor.of(entry).equals(anchor));
  }

  private Optional<MaintainedLog> find(String name) {
    return logs.stream().filter(log -> log.name().equals(name)).findFirst();
  }

  private static Finding finding(Move move, String fault) {
    return Finding.of(
        Finding.Kind.MOVE,
        "The move of the tenant %s from %s to %s %s. One of the logs was rewritten, or restored to before the move."
            .formatted(Json.text(move.tenant()), move.from(), move.to(), fault));
  }
}
