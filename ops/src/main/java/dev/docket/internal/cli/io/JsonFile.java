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
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Reads a JSON file by the cluster protocol's rules for JSON. */
public final class JsonFile {
  /** White space is not sent, so a file may be larger than a message. */
  private static final int MAX_BYTES = 16 << 20;

  private JsonFile() {}

  public static JsonNode read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      if (content.length > MAX_BYTES) {
        throw new CommandFailure(file + ": is larger than " + (MAX_BYTES >> 20) + " MiB");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      return ProtocolJson.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (ProtocolJson.Malformed broken) {
      throw new CommandFailure(file + ": is not valid JSON at " + broken.getMessage(), broken);
    } catch (CharacterCodingException notText) {
      throw new CommandFailure(file + ": is not UTF-8 text. Save it as UTF-8.", notText);
    } catch (NoSuchFileException missing) {
      throw new CommandFailure(file + ": no such file", missing);
    } catch (IOException failure) {
      throw new CommandFailure(file + ": cannot be read (" + failure + ")", failure);
    }
  }

  /** The protocol gives no reason for a graph that breaks its schema, so it is found here. */
  public static GraphSpec graph(Path file) {
    try {
      return GraphSpec.decode(read(file));
    } catch (MalformedGraphException malformed) {
      throw new CommandFailure(file + ": " + malformed.reason(), malformed);
    }
  }
}
