package dev.docket.simulation;

import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.util.List;

/**
 * The nodes and the empty databases that a world starts with.
 *
 * @param logs that of {@link #MAIN}, and perhaps that of {@link #EAST}
 * @param onCrash does to the databases what a node's crash would
 */
record Topology(int nodes, List<Location> logs, Runnable onCrash) {
  static final String MAIN = DocketSettings.MAIN_LOG;
  static final String EAST = "east";

  DocketSettings settings() {
    DocketSettings settings = DocketSettings.of(logs.get(0));
    return logs.size() == 1 ? settings : settings.withLog(EAST, logs.get(1));
  }
}
