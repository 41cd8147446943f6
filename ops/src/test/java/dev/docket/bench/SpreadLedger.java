package dev.docket.bench;

import java.util.List;

/**
 * Nodes on one database, among which the transfers are spread evenly.
 *
 * @param reader gives the balances
 * @param closers stop every node
 */
record SpreadLedger(List<Node> nodes, DocketLedger reader, List<Runnable> closers)
    implements BenchmarkLedger {

  /** One way to send a transfer. */
  interface Node {
    void transfer(int from, int to, String key) throws Exception;
  }

  @Override
  public void transfer(int from, int to, String key) throws Exception {
    nodes.get(Math.floorMod(key.hashCode(), nodes.size())).transfer(from, to, key);
  }

  @Override
  public long[] balancesInCents() {
    return reader.balancesInCents();
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
    reader.close();
  }
}
