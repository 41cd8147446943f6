package dev.docket.internal.cli.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.InputFiles;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.proof.CheckpointSignatures;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.log.proof.SeveralLogs;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

@Command(
    name = "verify",
    description = "Checks the log's chain, its evidence, and every projection against it.",
    footer = {
      "%nExamples:",
      "  docket verify --data data",
      "  docket verify --url http://127.0.0.1:8080",
      "  docket verify log.ndjson --checkpoint march.json --public-key MCowBQYDK2VwAyEA..."
    })
public final class VerifyCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private LogOptions log;
  @Mixin private PluginOptions plugins;

  @Parameters(paramLabel = "FILE", arity = "0..1", description = "An export, in place of a store.")
  private @Nullable Path file;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "What 'docket checkpoint' printed. The log must still hold that head.")
  private @Nullable Path checkpointFile;

  @Option(
      names = "--public-key",
      paramLabel = "KEY",
      description = "The publicKey that must have signed the checkpoint.")
  private @Nullable String publicKey;

  @Option(names = "--json", description = "Prints the verification as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    if (file != null && log.given()) {
      throw terminal.usageError("Give an export, or a store or server, but not both.");
    }
    if (publicKey != null && checkpointFile == null) {
      throw terminal.usageError("--public-key needs --checkpoint.");
    }
    Checkpoint checkpoint = checkpointFile == null ? null : read(checkpointFile);
    Verification found = verify(checkpoint);
    if (json) {
      terminal.json(found);
    } else if (found.ok()) {
      summarize(found, checkpoint);
    } else {
      found.findings().forEach(finding -> terminal.line(finding.describe()));
      terminal.line("Not verified.");
      if (file == null) {
        log.suggestPlugins(found);
      }
    }
    return ExitStatus.of(found.ok());
  }

  private Checkpoint read(Path path) {
    JsonNode tree = InputFiles.json(path);
    if (!tree.isObject()) {
      throw new CommandFailure(path + ": is not a checkpoint");
    }
    try {
      Checkpoint checkpoint = Json.MAPPER.treeToValue(tree, Checkpoint.class);
      CheckpointSignatures.requireSigned(checkpoint, publicKey);
      return checkpoint;
    } catch (JacksonException malformed) {
      throw new CommandFailure(path + ": is not a checkpoint", malformed);
    } catch (LogDamageException unsigned) {
      throw new CommandFailure(path + ": " + unsigned.getMessage(), unsigned);
    }
  }

  private Verification verify(@Nullable Checkpoint checkpoint) {
    if (file != null) {
      return new ExportFile(file, terminal).verify(checkpoint);
    }
    try (ProgressBar bar = terminal.progress("Verifying")) {
      if (!log.isRemote(plugins)) {
        return log.offline(plugins).verify(checkpoint, bar);
      }
      Object body = checkpoint == null ? Map.of() : Map.of("checkpoint", checkpoint);
      return requireNonNull(log.runJob("verify", body, bar).verification());
    }
  }

  private void summarize(Verification found, @Nullable Checkpoint checkpoint) {
    terminal.line(
        "Verified %,d events and %,d citations of evidence."
            .formatted(found.events(), found.documents()));
    terminal.lines(LastLinks.of(found));
    if (!found.projections().isEmpty()) {
      terminal.line(
          "These agree with the log: %s, and %,d snapshots."
              .formatted(String.join(", ", found.projections()), found.snapshots()));
    }
    if (checkpoint != null) {
      String signer =
          checkpoint.publicKey() + (publicKey == null ? ", which no --public-key vouches for" : "");
      SeveralLogs.split(found)
          .forEach(
              (log, own) -> {
                String subject = found.logs().isEmpty() ? "The log" : "The log " + log;
                Checkpoint signed =
                    requireNonNullElse(SeveralLogs.checkpointOf(log, checkpoint), checkpoint);
                terminal.line(
                    own.redactions() == null
                        ? subject + " is not covered by the checkpoint."
                        : "%s holds the checkpoint of %s at position %s, signed by %s."
                            .formatted(subject, signed.at(), signed.position(), signer));
              });
    }
    if (found.redactions() != null && found.redactions() > 0) {
      terminal.line(
          "Erasures since then have made %,d redacted copies of events that it covers. 'docket erasures list' says whose."
              .formatted(found.redactions()));
    }
  }
}
