package dev.docket.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The bytes that identities and fingerprints are hashed from: UTF-8, no white space, keys in byte
 * order, and only the escapes that JSON demands. Stored digests depend on every detail here.
 */
public final class CanonicalJson {
  /** Orders text as its UTF-8 bytes would sort, which {@link String#compareTo} does not. */
  public static final Comparator<String> BYTE_ORDER = CanonicalJson::compareCodePoints;

  private CanonicalJson() {}

  public static String text(JsonNode value) {
    var out = new StringBuilder();
    write(value, out);
    return out.toString();
  }

  public static byte[] bytes(JsonNode value) {
    return text(value).getBytes(UTF_8);
  }

  /** The lower-case hexadecimal SHA-256 of the canonical bytes. */
  public static String digest(JsonNode value) {
    return Sha256.hex(bytes(value));
  }

  private static void write(JsonNode value, StringBuilder out) {
    if (value.isObject()) {
      List<Map.Entry<String, JsonNode>> members = new ArrayList<>(value.properties());
      members.sort(Map.Entry.comparingByKey(BYTE_ORDER));
      out.append('{');
      for (int i = 0; i < members.size(); i++) {
        quote(members.get(i).getKey(), out.append(i == 0 ? "" : ","));
        write(members.get(i).getValue(), out.append(':'));
      }
      out.append('}');
    } else if (value.isArray()) {
      out.append('[');
      for (int i = 0; i < value.size(); i++) {
        write(value.get(i), out.append(i == 0 ? "" : ","));
      }
      out.append(']');
    } else if (value.isString()) {
      quote(value.stringValue(), out);
    } else if (value.isNumber()) {
      out.append(value.numberValue());
    } else {
      out.append(value.isBoolean() ? Boolean.toString(value.booleanValue()) : "null");
    }
  }

  private static void quote(String text, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> out.append('\\').append(c);
        case '\b' -> out.append("\\b");
        case '\f' -> out.append("\\f");
        case '\n' -> out.append("\\n");
        case '\r' -> out.append("\\r");
        case '\t' -> out.append("\\t");
        default -> {
          if (c < 0x20) {
            out.append("\\u00").append(c >> 4).append(Character.forDigit(c & 0xf, 16));
          } else {
            out.append(c);
          }
        }
      }
    }
    out.append('"');
  }

  private static int compareCodePoints(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
