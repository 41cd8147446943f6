package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the live nodes of each log that answers. A log on H2 has no other node, and lists none. */
public record ListNodes(Actor actor) implements Query<ListNodes.Answer> {

  /** By log, and then by address. */
  public record Answer(List<Entry> nodes) {}

  /**
   * One node in one log.
   *
   * @param id new at each start
   * @param address where it takes forwarded commands, if it does
   * @param format the newest that it reads
   * @param writer whether it holds the log's lease
   * @param self whether it is the node that answered
   */
  public record Entry(
      String log, String id, @Nullable String address, int format, boolean writer, boolean self) {}
}
