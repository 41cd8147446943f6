package dev.docket.internal.projection.query;

import dev.docket.testing.projection.InMemoryNode;
import dev.docket.testing.projection.QueryContract;
import dev.docket.testing.projection.TestNode;
import java.time.Clock;

class H2QueryTest extends QueryContract {
  @Override
  protected TestNode startNode(Clock clock) {
    return new InMemoryNode(clock);
  }
}
