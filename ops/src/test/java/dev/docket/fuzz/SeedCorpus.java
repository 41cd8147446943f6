package dev.docket.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.delivery.Targets;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.node.forwarding.ForwardedBodies;
import dev.docket.internal.store.SampleBlocks;
import dev.docket.internal.web.http.JsonBodyParser;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.testing.Shared;
import dev.docket.testing.TestGraphs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the fuzzer starts from: the sample programs, and a ledger in memory with a little history.
 */
final class SeedCorpus {
  static final Path FOLDER = Shared.root().resolve("ops/src/test/resources/dev/docket/fuzz");
  static final Actor ACTOR =
      Actor.of("fay", "fuzz", "teller", "manager", Roles.OPERATOR, Roles.AUDITOR, Roles.ADMIN);

  private static final GraphSpec GRAPH =
      TestGraphs.graph(
          "null",
          TestGraphs.seq(
              "all",
              TestGraphs.step("first"),
              TestGraphs.check("first"),
              TestGraphs.loop("again", 3, TestGraphs.step("inner")),
              TestGraphs.par("both", TestGraphs.step("left"), TestGraphs.verifier("right")),
              TestGraphs.succeed("done")));

  private static DocketRuntime docket;
  private static DocketRuntime desk;
  private static byte[] export;

  private SeedCorpus() {}

  static synchronized DocketRuntime docket() {
    if (docket == null) {
      docket =
          DocketRuntime.start(
              DocketSettings.of(Location.memory()).with(TestGraphs.workersOf(GRAPH)));
      docket.deployFile(SamplePrograms.ledger());
      lines("actions.ndjson").stream().limit(2).forEach(RequestReaders::action);
      RequestReaders.rpc(messages().get(0));
      var bytes = new ByteArrayOutputStream();
      docket.export(ACTOR, bytes);
      export = bytes.toByteArray();
    }
    return docket;
  }

  static byte[] export() {
    docket();
    return export;
  }

  /** Runs {@code desk.yaml}, with a few members. */
  static synchronized DocketRuntime desk() {
    if (desk == null) {
      desk =
          DocketRuntime.start(
              DocketSettings.of(Location.memory())
                  .with(new Targets(Map.of("till.secret", WebhookReaders.SECRET))));
      desk.deployFile(ProgramSource.read(FOLDER.resolve("desk.yaml")));
      for (String id : List.of("ann", "bo")) {
        desk.call(
            new ExecuteActions(
                ACTOR,
                ActionRequest.of(ActionCommand.of("desk.member.create", id, Map.of("name", id)))));
      }
    }
    return desk;
  }

  static List<byte[]> programs() {
    return asYamlAndJson(
        Stream.concat(
            Stream.of(
                SamplePrograms.ledger(),
                SamplePrograms.shipping(),
                SamplePrograms.clinic(),
                SamplePrograms.commerce(),
                ProgramSource.read(FOLDER.resolve("desk.yaml"))),
            Stream.of("core", "projections", "adapters")
                .flatMap(module -> yamlUnder(module + "/src/test/resources"))
                .map(ProgramSource::read)));
  }

  static List<byte[]> scenarios() {
    return asYamlAndJson(
        yamlUnder("fixtures/src/main/resources")
            .filter(
                file -> file.getParent().endsWith("tests") || file.toString().contains(".test."))
            .map(ProgramSource::read));
  }

  private static List<byte[]> asYamlAndJson(Stream<ProgramSource> sources) {
    return sources
        .flatMap(
            source ->
                Stream.concat(
                    source.texts().values().stream().limit(source.texts().size() == 1 ? 1 : 0),
                    Stream.of(Json.text(ParsedSource.of(source).root().toJson()))))
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  private static Stream<Path> yamlUnder(String folder) {
    try (Stream<Path> files = Files.walk(Shared.root().resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(".yaml")).sorted().toList().stream();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** In the file of samples, a line's breaks are written as in Java. */
  static List<byte[]> tables() {
    return lines("tables.txt").stream()
        .map(line -> new String(line, UTF_8).translateEscapes().getBytes(UTF_8))
        .toList();
  }

  static List<byte[]> forwarded() {
    return lines("actions.ndjson").stream()
        .map(line -> ActionRequestReader.read(JsonBodyParser.parse(line)))
        .map(request -> ForwardedBodies.of(new ExecuteActions(ACTOR, request)))
        .toList();
  }

  static List<byte[]> blocks() {
    List<LogEntry> entries = new ArrayList<>();
    ExportReader.read(
        new ByteArrayInputStream(export()), null, (entry, events) -> entries.add(entry));
    return IntStream.range(1, entries.size())
        .mapToObj(last -> SampleBlocks.uncompressed(entries.subList(last - 1, last + 1)))
        .toList();
  }

  static List<byte[]> messages() {
    return lines("rpc.ndjson").stream()
        .map(line -> new String(line, UTF_8).replace("\"GRAPH\"", Json.text(GRAPH)).getBytes(UTF_8))
        .toList();
  }

  static List<byte[]> lines(String file) {
    try {
      return Files.readAllLines(FOLDER.resolve(file)).stream()
          .map(line -> line.getBytes(UTF_8))
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
