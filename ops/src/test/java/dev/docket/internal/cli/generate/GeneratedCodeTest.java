package dev.docket.internal.cli.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.api.Docket;
import dev.docket.effect.DomainEvent;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.fixtures.scenario.Sandbox;
import dev.docket.fixtures.scenario.ScenarioRunner;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.testing.Shared;
import dev.docket.typed.TypedCommand;
import dev.docket.typed.TypedValues;
import dev.docket.value.Values;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles what is generated, and runs it against a Docket. */
class GeneratedCodeTest {
  private static final Actor READER = Actor.of("test", "default", Roles.AUDITOR, "clerk");

  @TempDir Path folder;

  @Test
  @SuppressWarnings("unchecked")
  void aServiceSendsCommandsAndReadsOutputsRowsAndEvents() throws Exception {
    for (String name : List.of("club.yaml", "ClubService.java.txt")) {
      try (InputStream in = getClass().getResourceAsStream(name)) {
        Files.copy(in, folder.resolve(name.replace(".txt", "")));
      }
    }
    var sources = new CompiledSources(folder);
    sources.generate(folder.resolve("club.yaml"), "club");
    try (var loader = sources.load();
        var docket = start(folder.resolve("club.yaml"))) {
      var service =
          (Function<Docket, List<Object>>)
              loader.loadClass("ClubService").getConstructor().newInstance();

      assertThat(service.apply(docket))
          .map(String::valueOf)
          .containsExactly(
              "Ann ann@example.com 1990-02-28 GOLD_PLUS [RED, BLUE]",
              "Anne ann@example.com 1990-02-28 GOLD_PLUS [RED, BLUE]",
              "Anne null 1990-02-28 GOLD_PLUS [RED, BLUE]",
              "Output[lines=[1E-8, 2.50000000], total=2.50000001]",
              "ByTierRow[tier=GOLD_PLUS, members=1, paid=2.50000001]",
              "FeePaid[by=ann, total=2.50000001]",
              "null null null GOLD_PLUS [RED, BLUE]",
              "NOT_FOUND",
              "name is required, and is absent.",
              "BASIC null",
              "bo.png 3");
    }
  }

  /** Each scenario's store is read back through the generated classes as it closes. */
  @ParameterizedTest
  @CsvSource({"ledger.yaml,3", "shipping.yaml,2", "clinic,1", "commerce,1"})
  void aSamplesRowsAndEventsFitTheirRecords(String sample, int scenarios) throws Exception {
    Path program =
        Shared.root().resolve("fixtures/src/main/resources/dev/docket/fixtures/programs/" + sample);
    List<Class<?>> types = generate(program);
    List<TypedValues> read = new ArrayList<>();
    int[] seen = {0};
    Sandbox.Factory sandboxes =
        (clock, adapters) ->
            new Sandbox() {
              final DocketRuntime docket =
                  DocketRuntime.start(
                      DocketSettings.of(Location.memory()).withClock(clock).withAll(adapters));

              @Override
              public Docket docket() {
                return docket;
              }

              @Override
              public Optional<Instant> deliverDue() {
                return docket.deliverDue();
              }

              @Override
              public void close() {
                try (docket) {
                  read.addAll(readAll(docket, types));
                }
              }
            };

    new ScenarioRunner(sandboxes, name -> seen[0]++ < scenarios, List.of())
        .run(program, verdict -> assertThat(verdict.failures()).isEmpty());

    assertThat(read).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1,30", "3,199"})
  void anAwkwardProgramCompilesAndKeepsEveryValue(long seed, int fields) throws Exception {
    var awkward = new AwkwardProgram(seed, fields);
    Path program = Files.writeString(folder.resolve("awkward.json"), awkward.text());
    List<Class<?>> types = generate(program);
    Map<Object, Class<?>> commands = new HashMap<>();
    for (Class<?> type : types) {
      if (TypedCommand.class.isAssignableFrom(type)) {
        commands.put(type.getField("ACTION").get(null), type);
      }
    }

    try (var docket = start(program)) {
      for (AwkwardProgram.Call call : awkward.calls()) {
        var command =
            (TypedCommand)
                commands
                    .get(call.action())
                    .getMethod("from", String.class, Values.class)
                    .invoke(null, "one", call.payload());
        ActionRecord record = docket.call(command.by(READER));

        assertThat(command.toValues()).isEqualTo(call.payload());
        assertThat(record.error()).isNull();
      }
      assertThat(readAll(docket, types)).hasSizeGreaterThanOrEqualTo(awkward.calls().size());
    }
  }

  private static DocketRuntime start(Path program) {
    var docket = DocketRuntime.start(DocketSettings.of(Location.memory()));
    docket.deployFile(ProgramSource.read(program));
    return docket;
  }

  /** The generated classes, and those directly inside them. */
  private List<Class<?>> generate(Path program) throws Exception {
    var sources = new CompiledSources(folder);
    sources.generate(program, "sample");
    List<Class<?>> types = new ArrayList<>();
    try (var loader = sources.load()) {
      for (String file : folder.resolve("sample").toFile().list()) {
        if (file.endsWith(".class")) {
          Class<?> type = Class.forName("sample." + file.replace(".class", ""), true, loader);
          types.add(type);
        }
      }
    }
    return types;
  }

  private static List<TypedValues> readAll(Docket docket, List<Class<?>> types) {
    List<TypedValues> read = new ArrayList<>();
    for (Class<?> type : types) {
      if (type.getName().equals("sample.Events")) {
        for (var entry : docket.call(new ReadDomainEvents(READER, null, 100)).entries()) {
          DomainEvent event = entry.event();
          read.add(convert(event.payload(), DomainEventTypes.in(type).byName().get(event.name())));
        }
      } else if (Stream.of(type.getMethods())
          .anyMatch(m -> m.getReturnType() == QueryRequest.class)) {
        try {
          var query = (QueryRequest) type.getMethod("query").invoke(null);
          docket
              .call(new RunQuery(READER, query))
              .rows()
              .forEach(row -> read.add(convert(row, type)));
        } catch (ReflectiveOperationException failure) {
          throw new AssertionError(failure);
        }
      }
    }
    return read;
  }

  /** As a streaming processor does. Nothing may be lost on the way there and back. */
  private static TypedValues convert(Values values, Class<?> type) {
    var typed = (TypedValues) Json.MAPPER.treeToValue(Json.tree(values), type);
    assertThat(present(Values.of(typed))).isEqualTo(present(values));
    return typed;
  }

  private static Map<String, Object> present(Values values) {
    Map<String, Object> present = new HashMap<>(values);
    present.values().removeIf(Objects::isNull);
    return present;
  }
}
