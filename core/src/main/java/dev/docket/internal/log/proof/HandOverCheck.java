package dev.docket.internal.log.proof;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Anchor;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.proof.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Checks that the two chains of each move agree, given all of a Docket's logs. Each chain's own
 * check has shown that its entries add up to the digest that it states, so this completes the proof
 * that the events which arrived are those that left.
 */
public final class HandOverCheck {

  /** The stored types that it needs. */
  public static final Set<String> TYPES =
      LogFormat.CODEC.namesOf(
          List.of(
              MoveEvent.Departed.class,
              MoveEvent.Arrived.class,
              MoveEvent.Ended.class,
              RemovalEvent.Started.class));

  private record Departure(String log, Anchor entry, MoveEvent.Departed event) {}

  private record Arrival(String log, MoveEvent.Arrived event) {}

  private final Map<Anchor, Departure> departures = new HashMap<>();
  private final List<Arrival> arrivals = new ArrayList<>();

  /** By log, its last departure. */
  private final Map<String, Departure> latest = new HashMap<>();

  /**
   * The departures after which the old log went on, as it does only once the tenant has arrived.
   */
  private final Set<Departure> settled = new LinkedHashSet<>();

  /** Takes a log's next entry. Its own chain has been checked up to there. */
  public void accept(String log, LogEntry entry) {
    if (!TYPES.contains(entry.type()) || entry.isRemoved()) {
      return;
    }
    Object event = LogFormat.CODEC.decode(entry).payload();
    if (event instanceof MoveEvent.Departed departed) {
      var departure = new Departure(log, Anchor.of(entry), departed);
      departures.put(departure.entry(), departure);
      latest.put(log, departure);
    } else if (event instanceof MoveEvent.Arrived arrived) {
      arrivals.add(new Arrival(log, arrived));
    } else if (latest.containsKey(log)) {
      settled.add(latest.remove(log));
    }
  }

  /** {@code holds} says whether the log of a name has an entry. */
  public List<Finding> findings(BiPredicate<String, Anchor> holds) {
    List<Finding> findings = new ArrayList<>();
    Set<Departure> unmatched = new LinkedHashSet<>(settled);
    for (Arrival arrival : arrivals) {
      Move move = arrival.event().move();
      Departure departure = departures.get(arrival.event().departure());
      unmatched.remove(departure);
      if (departure == null
          ? !move.comesFromExport()
          : !matches(departure, arrival) || !holds.test(move.to(), departure.event().target())) {
        findings.add(finding(move, "has an arrival that does not match its departure"));
      }
    }
    unmatched.forEach(
        departure -> findings.add(finding(departure.event().move(), "has ended with no arrival")));
    return findings;
  }

  private static boolean matches(Departure departure, Arrival arrival) {
    Move move = departure.event().move();
    return move.equals(arrival.event().move())
        && move.from().equals(departure.log())
        && move.to().equals(arrival.log())
        && departure.event().history().equals(arrival.event().history());
  }

  private static Finding finding(Move move, String fault) {
    return Finding.of(
        Finding.Kind.MOVE,
        "The move of the tenant %s from %s to %s %s. One of the logs was rewritten, or restored to before the move."
            .formatted(Json.text(move.tenant()), move.from(), move.to(), fault));
  }
}
