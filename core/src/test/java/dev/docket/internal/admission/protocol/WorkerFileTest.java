package dev.docket.internal.admission.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.graph.PayloadType;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.json.Json;
import dev.docket.testing.TestGraphs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerFileTest {
  private static final WorkerDescriptor WORKER =
      TestGraphs.descriptor(
          "a@1",
          new WorkerDescriptor.Contract(
              PayloadType.Primitive.NULL,
              PayloadType.Primitive.STRING,
              null,
              WorkerDescriptor.ERRORS));

  @TempDir Path folder;

  private Path file(String content) throws IOException {
    return Files.writeString(folder.resolve("Workers.JSON"), content);
  }

  private static void assertUnusable(Path file, String cause) {
    assertThatThrownBy(() -> WorkerFile.read(file))
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith(file + ": " + cause)
        .hasMessageNotContainingAny("\n", "Source:");
  }

  @Test
  void aByteOrderMarkAndWindowsLineEndsMakeNoDifference() throws IOException {
    String saved =
        "\uFEFF\r\n"
            + Json.tree(List.of(WORKER)).toPrettyString().replace("\n", "\r\n")
            + "\r\n\r\n";
    assertThat(WorkerFile.read(file(saved))).containsExactly(WORKER);
  }

  @Test
  void anInvalidEntryIsNamedWithItsCause() throws IOException {
    assertUnusable(
        file(
            Json.text(
                List.of(WORKER, WORKER.toJson().put("worker", "b@1").put("token", "secret")))),
        "entry 2 (\"b@1\"): descriptor: has the unknown member \"token\"");
  }

  @Test
  void aRepeatedWorkerIsRefused() throws IOException {
    assertUnusable(
        file(Json.text(List.of(WORKER, WORKER))),
        "entry 2 (\"a@1\") repeats the worker of entry 1");
    assertThatThrownBy(() -> WorkerRegistry.of(List.of(WORKER, WORKER)))
        .hasMessageContaining("a@1");
  }

  @Test
  void aFileThatIsNoListOfDescriptorsSaysWhy() throws IOException {
    assertUnusable(folder.resolve("absent.json"), "no such file");
    assertUnusable(folder, "cannot be read");
    assertUnusable(file(""), "must hold a JSON array");
    assertUnusable(file("{}"), "must hold a JSON array");
    assertUnusable(file("[\n{"), "is not valid JSON at line 2");
    assertUnusable(file("[] []"), "is not valid JSON");
    assertUnusable(file("[{\"worker\":1,\"worker\":2}]"), "is not valid JSON");
    assertUnusable(file(" ".repeat((16 << 20) + 1)), "is larger than 16 MiB");
  }
}
