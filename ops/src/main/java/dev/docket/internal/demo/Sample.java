package dev.docket.internal.demo;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.source.ProgramSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A program that the demo can serve, with its data. */
public abstract class Sample {
  static final Actor AUDITOR = person("audrey", Roles.AUDITOR);
  static final Actor OPERATOR = person("otto", Roles.OPERATOR, Roles.ADMIN);

  final String name;
  final ProgramSource program;
  final List<Actor> users;

  /** Takes an actor for each of the program's roles. */
  Sample(String name, ProgramSource program, Actor... actors) {
    this.name = name;
    this.program = program;
    users = Stream.concat(Stream.of(actors), Stream.of(AUDITOR, OPERATOR)).toList();
  }

  public static Optional<Sample> named(String name) {
    return Stream.of(
            new LedgerSample(), new ShippingSample(), new ClinicSample(), new CommerceSample())
        .filter(sample -> sample.name.equalsIgnoreCase(name))
        .findFirst();
  }

  static Actor person(String id, String... roles) {
    return Actor.of(id, "default", roles);
  }

  /** The version of a file that is deployed first, so that there is a change to show. */
  abstract String earlierVersion(String text);

  abstract void enterData(SampleDataWriter writer);

  /** How long ago its data begins. */
  Duration history() {
    return Duration.ZERO;
  }

  /** How the stand-in for its webhooks answers a body. */
  int webhookStatus(JsonNode body) {
    return 204;
  }

  /** Calls to paste into a shell. */
  String tour(String url, DemoTokenServlet tokens) {
    return "";
  }
}
