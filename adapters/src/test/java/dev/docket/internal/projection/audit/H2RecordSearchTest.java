package dev.docket.internal.projection.audit;

import dev.docket.jdbc.Location;

class H2RecordSearchTest extends RecordSearchContract {
  @Override
  Location create() {
    return Location.memory();
  }
}
