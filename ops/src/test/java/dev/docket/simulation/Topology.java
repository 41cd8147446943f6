package dev.docket.simulation;

import dev.docket.jdbc.Location;
import java.util.Map;

/**
 * The nodes and the empty databases that a world starts with.
 *
 * @param otherLogs by name, in order
 * @param onCrash does to the database what a node's crash would
 */
record Topology(int nodes, Location main, Map<String, Location> otherLogs, Runnable onCrash) {}
