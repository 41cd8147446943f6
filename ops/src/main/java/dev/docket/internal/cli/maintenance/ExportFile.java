package dev.docket.internal.cli.maintenance;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.Logs;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.proof.SeveralLogs;
import dev.docket.jdbc.Location;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** An export on disk, read with a progress bar. */
public record ExportFile(Path path, Terminal terminal) {
  Verification verify(@Nullable Checkpoint checkpoint) {
    try (ProgressBar bar = terminal.progress("Verifying")) {
      return read(
          in ->
              ExportReader.read(
                  in, checkpoint, (entry, events) -> bar.reached(entry.position(), events)));
    }
  }

  /** The file is verified first, so that no store is made for one that is refused. */
  Verification verifyForImport() {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new CommandFailure(path + ": is not a regular file, and an import reads it twice");
    }
    return require(verify(null));
  }

  void importInto(OfflineMaintenance target, Set<String> logs) {
    try (ProgressBar bar = terminal.progress("Importing")) {
      require(read(in -> target.importFrom(in, logs, bar)));
    }
  }

  /**
   * Imports into a private temporary folder, which is removed afterwards or at exit. An evidence
   * store is left out, since an erasure that the export had begun would delete from it.
   */
  public <T> T inTemporaryStore(List<Object> adapters, Function<DocketAssembly, T> work) {
    Path folder;
    try {
      folder = Files.createTempDirectory("docket-replay-");
    } catch (IOException failure) {
      throw new CommandFailure("No temporary folder can be made (" + failure + ")", failure);
    }
    var removal = new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile()));
    Runtime.getRuntime().addShutdownHook(removal);
    try {
      Set<String> logs = SeveralLogs.split(verifyForImport()).keySet();
      DocketSettings settings =
          DocketSettings.of(Location.folder(folder)).with(new Logs.Detached());
      for (String log : logs) {
        if (!log.equals(DocketSettings.MAIN_LOG)) {
          settings = settings.withLog(log, Location.folder(folder.resolve("log-" + log)));
        }
      }
      List<Object> others =
          adapters.stream().filter(adapter -> !(adapter instanceof EvidenceStore)).toList();
      importInto(OfflineMaintenance.of(settings, null), logs);
      try (ProgressBar bar = terminal.progress("Filling projections");
          DocketAssembly docket = DocketAssembly.start(settings.with(bar).withAll(others))) {
        return work.apply(docket);
      }
    } finally {
      FileSystemUtils.deleteRecursively(folder.toFile());
      Runtime.getRuntime().removeShutdownHook(removal);
    }
  }

  private Verification require(Verification verification) {
    if (!verification.ok()) {
      throw new CommandFailure(
          path + ": " + verification.findings().get(0).describe() + " Nothing was imported.");
    }
    return verification;
  }

  private Verification read(Function<InputStream, Verification> reader) {
    try (InputStream in = Files.newInputStream(path)) {
      return reader.apply(in);
    } catch (IOException failure) {
      throw CommandFailure.unreadable(path, failure);
    } catch (UncheckedIOException failure) {
      throw CommandFailure.unreadable(path, requireNonNull(failure.getCause()));
    }
  }
}
