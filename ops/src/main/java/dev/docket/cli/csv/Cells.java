package dev.docket.cli.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.blueprint.Values;
import dev.docket.error.RefusedException;
import dev.docket.http.JsonBodies;
import dev.docket.json.Json;
import dev.docket.state.Folding;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads one column's cells as values of one input. No cell has a say in what another means. */
public final class Cells {
  private static final Pattern WIDE_FORM = Pattern.compile("[\\p{Zs}\\x{FF01}-\\x{FF5E}&&[^ ]]");
  private static final Set<String> YES = Set.of("true", "yes", "y", "1");
  private static final Set<String> NO = Set.of("false", "no", "n", "0");

  private final JsonNode input;
  private final Conventions conventions;

  public Cells(JsonNode input, Conventions conventions) {
    this.input = input;
    this.conventions = conventions;
  }

  /** The value as the wire has it, the same however it was spelt. Throws {@link Unreadable}. */
  public JsonNode read(String text) {
    return switch (input.path("type").asString()) {
      case "integer" -> whole(Numbers.read(text, conventions.mark()));
      case "decimal" -> Values.write(Numbers.read(text, conventions.mark()));
      case "date" -> Values.write(Dates.date(text, conventions));
      case "timestamp" -> Values.write(Dates.timestamp(text, conventions));
      case "boolean" -> Values.write(truth(text.strip().toLowerCase(Locale.ROOT)));
      case "enum" -> choice(text);
      case "list" -> list(text);
      case "ref" -> Values.write(text);
      default -> Values.write(text(text));
    };
  }

  /** With line breaks and accents in one form, whichever system saved them. */
  public static String text(String written) {
    return Normalizer.normalize(written.replace("\r\n", "\n"), Normalizer.Form.NFC);
  }

  /** Full-width characters and typographic spaces as their ASCII forms. */
  static String asciiForms(String text) {
    return WIDE_FORM
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Normalizer.normalize(found.group(), Normalizer.Form.NFKC)))
        .strip();
  }

  private static JsonNode whole(BigDecimal number) {
    if (number.scale() > 0) {
      throw new Unreadable("is not a whole number.");
    }
    return Json.NODES.numberNode(number.toBigInteger());
  }

  private static boolean truth(String word) {
    if (!YES.contains(word) && !NO.contains(word)) {
      throw new Unreadable("is none of true, false, yes, no, 1 and 0.");
    }
    return YES.contains(word);
  }

  /** In any letter case. The server refuses what is no choice. */
  private JsonNode choice(String text) {
    String folded = Folding.fold(text.strip());
    List<JsonNode> alike =
        input
            .path("choices")
            .valueStream()
            .filter(choice -> Folding.fold(choice.asString()).equals(folded))
            .toList();
    return alike.size() == 1 ? alike.get(0) : Values.write(text);
  }

  private static JsonNode list(String text) {
    try {
      return JsonBodies.parse(text.getBytes(UTF_8));
    } catch (RefusedException malformed) {
      throw new Unreadable("is not a list in JSON, such as [\"a\", \"b\"].");
    }
  }
}
