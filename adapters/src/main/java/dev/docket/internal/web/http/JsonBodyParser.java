package dev.docket.internal.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.ErrorCode;
import dev.docket.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

/** Parses untrusted JSON, with exact numbers and within limits. */
public final class JsonBodyParser {
  /** A tree takes far more memory than its text, so the size in bytes is not limit enough. */
  static final int MAX_TOKENS = 250_000;

  private static final int MAX_DEPTH = 100;
  private static final int MAX_NUMBER_CHARACTERS = 1_000;
  private static final int MAX_KEY_CHARACTERS = 10_000;
  private static final int MAX_QUOTED_CHARACTERS = 200;
  private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          // The table of names outlives a request, and callers choose the names.
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxTokenCount(MAX_TOKENS)
                  .maxNumberLength(MAX_NUMBER_CHARACTERS)
                  .maxNameLength(MAX_KEY_CHARACTERS)
                  .build())
          .build();

  private JsonBodyParser() {}

  /** Refuses with {@code REQUEST_INVALID}. A blank body is an empty object. */
  public static JsonNode parse(byte[] body) {
    try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), text(body))) {
      JsonNode tree = Json.MAPPER.readTree(parser);
      return tree == null ? Json.object() : tree;
    } catch (StreamConstraintsException overLimit) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          ("The body is past a limit: %s levels of nesting, %s JSON tokens,"
                  + " %s characters in a number, or %s in a key.")
              .formatted(MAX_DEPTH, MAX_TOKENS, MAX_NUMBER_CHARACTERS, MAX_KEY_CHARACTERS));
    } catch (JacksonException malformed) {
      throw ErrorCode.REQUEST_INVALID.refusal(describe(malformed));
    } catch (NumberFormatException exponent) {
      throw ErrorCode.REQUEST_INVALID.refusal("The body has a number that is out of range.");
    }
  }

  /** Fails on bytes that are not UTF-8, where a lenient reader would change the caller's text. */
  private static Reader text(byte[] body) {
    int start =
        Arrays.equals(body, 0, Math.min(body.length, BOM.length), BOM, 0, BOM.length)
            ? BOM.length
            : 0;
    return new InputStreamReader(
        new ByteArrayInputStream(body, start, body.length - start), UTF_8.newDecoder());
  }

  /** Keeps the first clause of Jackson's message. The rest names its own classes and settings. */
  private static String describe(JacksonException malformed) {
    TokenStreamLocation at = malformed.getLocation();
    if (at == null || malformed.getCause() instanceof CharacterCodingException) {
      return "The body is not JSON in UTF-8.";
    }
    String reason = String.valueOf(malformed.getOriginalMessage()).split(": | \\(|`", 2)[0];
    return "The body is not valid JSON at line %s, column %s: %s."
        .formatted(
            at.getLineNr(),
            at.getColumnNr(),
            reason.substring(0, Math.min(reason.length(), MAX_QUOTED_CHARACTERS)));
  }
}
