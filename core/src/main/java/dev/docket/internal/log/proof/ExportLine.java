package dev.docket.internal.log.proof;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.proof.Finding;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One line of an export. A member that is an object is kept as the bytes that the line has. */
final class ExportLine {
  private static final int MAX_MEMBERS = 32;
  private static final int ENTRY_MEMBERS = 10;

  private final Map<String, Object> members = new HashMap<>();

  ExportLine(byte[] bytes, int length) {
    try (JsonParser parser = Json.MAPPER.createParser(bytes, 0, length)) {
      // Offsets are unknown where the parser finds another encoding than UTF-8.
      if (parser.nextToken() != JsonToken.START_OBJECT || offset(parser) < 0) {
        throw malformed("The line is not a JSON object in UTF-8.");
      }
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (members.put(name, value(parser, bytes)) != null || members.size() > MAX_MEMBERS) {
          throw malformed("The line repeats a member, or has too many.");
        }
      }
      if (parser.nextToken() != null) {
        throw malformed("The line holds more than one value.");
      }
    } catch (JacksonException notJson) {
      throw malformed("The line is not valid JSON. The file was cut or altered.");
    }
  }

  private static Object value(JsonParser parser, byte[] bytes) {
    JsonToken token = parser.nextToken();
    if (token == JsonToken.VALUE_STRING) {
      return parser.getString();
    }
    if (token == JsonToken.VALUE_NUMBER_INT) {
      return parser.getLongValue();
    }
    int start = offset(parser);
    parser.skipChildren();
    return token == JsonToken.START_OBJECT
        ? Arrays.copyOfRange(bytes, start, offset(parser) + 1)
        : token;
  }

  private static int offset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getByteOffset();
  }

  boolean has(String name) {
    return members.containsKey(name);
  }

  void requireOnly(String... names) {
    if (!Set.of(names).containsAll(members.keySet())) {
      throw malformed("The line has a member other than " + String.join(", ", names) + ".");
    }
  }

  LogEntry entry() {
    long revision = number("revision");
    if (members.size() > ENTRY_MEMBERS + (has("digest") ? 1 : 0) || revision != (int) revision) {
      throw malformed("The line has a member that no event has, or a revision out of range.");
    }
    return new LogEntry(
        number("position"),
        text("stream"),
        number("sequence"),
        text("type"),
        (int) revision,
        text("tenant"),
        number("time_us"),
        bytes("metadata"),
        bytes("payload"),
        hex("link"),
        has("digest") ? hex("digest") : null);
  }

  long number(String name) {
    if (members.get(name) instanceof Long number) {
      return number;
    }
    throw malformed("'" + name + "' must be a whole number.");
  }

  String text(String name) {
    if (members.get(name) instanceof String text) {
      return text;
    }
    throw malformed("'" + name + "' must be text.");
  }

  byte[] bytes(String name) {
    try {
      return members.get(name) instanceof byte[] raw ? raw : Base64.getDecoder().decode(text(name));
    } catch (IllegalArgumentException notBase64) {
      throw malformed("'" + name + "' is not Base64.");
    }
  }

  private byte[] hex(String name) {
    try {
      return HexFormat.of().parseHex(text(name));
    } catch (IllegalArgumentException notHex) {
      throw malformed("'" + name + "' is not hexadecimal.");
    }
  }

  static LogDamageException malformed(String message) {
    return new LogDamageException(Finding.of(Finding.Kind.FILE, message));
  }
}
