package dev.docket.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.TestGraphs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the fuzzer starts from: the sample programs, and a ledger in memory with a little history.
 */
final class SeedCorpus {
  static final Path FOLDER =
      Path.of(System.getProperty("docket.root", ".."), "ops/src/test/resources/dev/docket/fuzz");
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
  private static byte[] export;

  private SeedCorpus() {}

  static synchronized DocketRuntime docket() {
    if (docket == null) {
      docket =
          DocketRuntime.start(
              DocketSettings.of(Location.memory()).with(TestGraphs.workersOf(GRAPH)));
      docket.deployFile(SamplePrograms.ledger());
      lines("actions.ndjson").stream().limit(2).forEach(FuzzTarget.ACTION::read);
      FuzzTarget.RPC.read(messages().get(0));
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

  /** As they are written, and as JSON. */
  static List<byte[]> programs() {
    var linker = new Linker(Installed.BUILT_IN);
    return Stream.concat(
            Stream.of("ledger.yaml", "shipping.yaml")
                .map(file -> SamplePrograms.text(file).getBytes(UTF_8)),
            Stream.of(SamplePrograms.ledger(), SamplePrograms.shipping(), SamplePrograms.clinic())
                .map(program -> Json.bytes(linker.link(program).orElseThrow().source())))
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
