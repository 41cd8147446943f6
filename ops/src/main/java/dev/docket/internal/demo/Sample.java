package dev.docket.internal.demo;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.source.ProgramSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A program that the demo can serve.
 *
 * @param earlierVersion turns a file into the version that is deployed first, so that there is a
 *     change to show
 * @param actors an actor for each of the program's roles
 * @param seedData enters the sample data
 * @param webhookStatus how the stand-in for its webhooks answers a body
 */
public record Sample(
    String name,
    List<String> files,
    UnaryOperator<String> earlierVersion,
    List<Actor> actors,
    Consumer<SampleDataWriter> seedData,
    ToIntFunction<JsonNode> webhookStatus) {

  static final Actor AUDITOR = person("audrey", Roles.AUDITOR);
  static final Actor OPERATOR = person("otto", Roles.OPERATOR, Roles.ADMIN);

  /** A sample whose webhooks all succeed. */
  Sample(
      String name,
      List<String> files,
      UnaryOperator<String> earlierVersion,
      List<Actor> actors,
      Consumer<SampleDataWriter> seedData) {
    this(name, files, earlierVersion, actors, seedData, body -> 204);
  }

  public static Optional<Sample> named(String name) {
    return Stream.of(LedgerSample.sample(), ShippingSample.sample(), ClinicSample.sample())
        .filter(sample -> sample.name.equalsIgnoreCase(name))
        .findFirst();
  }

  static Actor person(String id, String... roles) {
    return Actor.of(id, "default", roles);
  }

  List<Actor> users() {
    return Stream.concat(actors.stream(), Stream.of(AUDITOR, OPERATOR)).toList();
  }

  ProgramSource earlierProgram() {
    Map<String, String> texts = new LinkedHashMap<>();
    files.forEach(file -> texts.put(file, earlierVersion.apply(SamplePrograms.text(file))));
    return ProgramSource.ofTexts(texts);
  }
}
