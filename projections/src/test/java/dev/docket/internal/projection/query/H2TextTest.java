package dev.docket.internal.projection.query;

import dev.docket.testing.projection.InMemoryNode;
import dev.docket.testing.projection.TestNode;
import dev.docket.testing.projection.TextContract;

class H2TextTest extends TextContract {
  @Override
  protected TestNode startNode() {
    return new InMemoryNode();
  }
}
