package dev.docket.cli;

import dev.docket.proof.Checkpoint;
import dev.docket.proof.ExportReader;
import dev.docket.proof.Verification;
import dev.docket.runtime.Offline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An export on disk, read with a progress bar. */
record ExportFile(Path path, Terminal terminal) {
  Verification verify(@Nullable Checkpoint checkpoint) {
    try (ProgressBar bar = terminal.progress("Verifying")) {
      return read(
          in ->
              ExportReader.read(
                  in, checkpoint, (entry, events) -> bar.reached(entry.position(), events)));
    }
  }

  /** The file is verified first, so that no store is made for one that is refused. */
  Verification importInto(Offline target) {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new CommandFailure(path + ": is not a regular file, and an import reads it twice");
    }
    require(verify(null));
    try (ProgressBar bar = terminal.progress("Importing")) {
      return require(read(in -> target.importFrom(in, bar)));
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
    } catch (NoSuchFileException missing) {
      throw new CommandFailure(path + ": no such file", missing);
    } catch (IOException | UncheckedIOException failure) {
      throw new CommandFailure(path + ": cannot be read (" + failure.getMessage() + ")", failure);
    }
  }
}
