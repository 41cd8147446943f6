package dev.docket.internal.admission.protocol;

import dev.docket.error.StartupException;
import dev.docket.graph.MalformedGraphException;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;

/** Reads the file that lists a server's workers: a JSON array of descriptors. */
public final class WorkerFile {
  private static final int MAX_BYTES = 16 << 20;

  private WorkerFile() {}

  /**
   * The file's descriptors, in its order.
   *
   * @throws StartupException if it is unreadable, or an entry is invalid or repeats a worker
   */
  public static List<WorkerDescriptor> read(Path file) {
    JsonNode entries = parse(file, bytes(file));
    if (!entries.isArray()) {
      throw unusable(file, "must hold a JSON array of worker descriptors");
    }
    List<WorkerDescriptor> descriptors = new ArrayList<>();
    Map<String, Integer> entryNumbers = new HashMap<>();
    for (JsonNode entry : entries) {
      int number = descriptors.size() + 1;
      JsonNode worker = entry.path("worker");
      String label =
          "entry "
              + number
              + (worker.isString() ? " (" + ProtocolLimits.quote(worker.stringValue()) + ")" : "");
      WorkerDescriptor descriptor;
      try {
        descriptor = WorkerDescriptor.decode(entry);
      } catch (MalformedGraphException invalid) {
        throw unusable(file, label + ": " + invalid.reason());
      }
      Integer earlier = entryNumbers.put(descriptor.worker(), number);
      if (earlier != null) {
        throw unusable(file, label + " repeats the worker of entry " + earlier);
      }
      descriptors.add(descriptor);
    }
    return List.copyOf(descriptors);
  }

  private static byte[] bytes(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      if (content.length > MAX_BYTES) {
        throw unusable(file, "is larger than " + (MAX_BYTES >> 20) + " MiB");
      }
      return content;
    } catch (NoSuchFileException missing) {
      throw unusable(file, "no such file");
    } catch (AccessDeniedException denied) {
      throw unusable(file, "permission denied");
    } catch (IOException failure) {
      throw unusable(file, "cannot be read: " + failure.getMessage());
    }
  }

  private static JsonNode parse(Path file, byte[] content) {
    try {
      return Json.MAPPER
          .reader()
          .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .readTree(content);
    } catch (JacksonException broken) {
      TokenStreamLocation at = broken.getLocation();
      String place =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      String message = broken.getOriginalMessage().replaceAll("\\s+", " ");
      String cause = message.replaceAll(" \\([^()]*\\[Source:.*", "");
      throw unusable(file, "is not valid JSON" + place + ": " + cause);
    }
  }

  private static StartupException unusable(Path file, String problem) {
    return new StartupException(file + ": " + problem);
  }
}
