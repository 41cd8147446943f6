package dev.docket.internal.projection.history;

import dev.docket.testing.projection.InMemoryNode;
import dev.docket.testing.projection.TestNode;
import dev.docket.testing.projection.TimeTravelContract;
import java.time.Clock;

class H2TimeTravelTest extends TimeTravelContract {
  @Override
  protected TestNode startNode(Clock clock) {
    return new InMemoryNode(clock);
  }
}
