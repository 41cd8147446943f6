package dev.docket.internal.cli.maintenance;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.InputFiles;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.erasure.ErasureList;
import dev.docket.maintenance.ListErasures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

@Command(
    name = "erasures",
    description = "Lists a log's erasures, and repeats them on a restored backup.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ErasuresCommand.Listing.class, ErasuresCommand.Apply.class},
    footer = {
      "%nExamples:",
      "  docket erasures list --url http://127.0.0.1:8080 > erasures.json",
      "  docket erasures apply erasures.json --data restored"
    })
public final class ErasuresCommand {
  private ErasuresCommand() {}

  @Command(name = "list", description = "Prints every tenant's erasures as JSON, by id alone.")
  static final class Listing implements Runnable {
    @Mixin private Terminal terminal;
    @Mixin private LogOptions log;

    @Override
    public void run() {
      terminal.json(
          log.isRemote() ? log.client().get("/admin/erasures") : log.offline().erasures());
    }
  }

  @Command(
      name = "apply",
      description =
          "Erases each listed subject that the store still holds, whatever its rules say, and removes each listed tenant.")
  static final class Apply implements Callable<Integer> {
    @Mixin private Terminal terminal;
    @Mixin private StoreOptions store;
    @Mixin private PluginOptions plugins;

    @Parameters(paramLabel = "FILE", description = "What 'docket erasures list' printed.")
    private Path file;

    @Override
    public Integer call() {
      ListErasures.Answer list = read();
      List<ErasureList.Result> results = new ArrayList<>();
      try (DocketAssembly docket = store.openExisting(plugins)) {
        docket.repeatErasures(
            list,
            results::add,
            (erasure, problem) ->
                terminal.note(
                    "%s %s of tenant %s is NOT erased: %s"
                        .formatted(
                            erasure.entity(), erasure.id(), erasure.tenant(), problem.message())));
      }
      int failed = list.erasures().size() - results.size();
      terminal.line(
          "Erased %,d. Erased already: %,d. Not in the store: %,d. Failed: %,d."
              .formatted(
                  Collections.frequency(results, ErasureList.Result.ERASED),
                  Collections.frequency(results, ErasureList.Result.ALREADY_ERASED),
                  Collections.frequency(results, ErasureList.Result.NOT_IN_STORE),
                  failed));
      if (!list.removedTenants().isEmpty()) {
        terminal.line("Tenants that are removed: %,d.".formatted(list.removedTenants().size()));
      }
      return failed == 0 ? ExitCode.OK : ExitStatus.FINDING;
    }

    private ListErasures.Answer read() {
      JsonNode json = InputFiles.json(file);
      try {
        if (json.path("personal").isArray() && json.path("erasures").isArray()) {
          json.withArrayProperty("removedTenants");
          return Json.MAPPER
              .readerFor(ListErasures.Answer.class)
              .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
              .readValue(json);
        }
      } catch (JacksonException malformed) {
        // The message below says what is wanted.
      }
      throw new CommandFailure(file + ": is not what 'docket erasures list' prints.");
    }
  }
}
