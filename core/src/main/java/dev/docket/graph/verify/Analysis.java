package dev.docket.graph.verify;

import dev.docket.graph.PayloadType;

/** The tables and services that the parts of the flow pass share while they walk one graph. */
record Analysis(
    Outline outline,
    Types types,
    Terms terms,
    ControlFacts control,
    CaseFinder cases,
    Definitions definitions,
    PendingWrites pending,
    Report report,
    Budget budget) {

  static Analysis of(
      Outline outline, PayloadType initialInput, Types types, Report report, Budget budget) {
    var terms = new Terms(outline);
    var control = new ControlFacts();
    return new Analysis(
        outline,
        types,
        terms,
        control,
        new CaseFinder(terms, control, report, budget),
        new Definitions(initialInput, budget),
        new PendingWrites(outline, budget),
        report,
        budget);
  }
}
