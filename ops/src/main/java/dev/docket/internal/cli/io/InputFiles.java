package dev.docket.internal.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.graph.GraphSpec;
import dev.docket.graph.MalformedGraphException;
import dev.docket.internal.json.ProtocolJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Reads the files that a command is given. */
public final class InputFiles {
  /** White space is not sent, so a JSON file may be larger than a message. */
  private static final int MAX_JSON_BYTES = 16 << 20;

  private InputFiles() {}

  /** Reads no more than one byte past the limit, which is a whole number of MiB. */
  public static byte[] bytes(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(maxBytes + 1);
      if (content.length > maxBytes) {
        throw new CommandFailure(file + ": is larger than " + (maxBytes >> 20) + " MiB");
      }
      return content;
    } catch (IOException failure) {
      throw CommandFailure.unreadable(file, failure);
    }
  }

  /** Reads by the cluster protocol's rules for JSON. */
  public static JsonNode json(Path file) {
    try {
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(file, MAX_JSON_BYTES))).toString();
      return ProtocolJson.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (ProtocolJson.Malformed broken) {
      throw new CommandFailure(file + ": is not valid JSON at " + broken.getMessage(), broken);
    } catch (CharacterCodingException notText) {
      throw new CommandFailure(file + ": is not UTF-8 text. Save it as UTF-8.", notText);
    }
  }

  /** The protocol gives no reason for a graph that breaks its schema, so it is found here. */
  public static GraphSpec graph(Path file) {
    try {
      return GraphSpec.decode(json(file));
    } catch (MalformedGraphException malformed) {
      throw new CommandFailure(file + ": " + malformed.reason(), malformed);
    }
  }
}
