package dev.docket.internal.store;

class H2SpeculationTest extends SpeculationContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
