package dev.docket.cli.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.blueprint.Values;
import dev.docket.error.RefusedException;
import dev.docket.http.JsonBodies;
import dev.docket.json.Json;
import dev.docket.state.Folding;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads one column's cells as values of one input. All cells are surveyed first: 25/12/2030 shows
 * what 01/02/2030 means in the same column.
 */
public final class Cells {
  private static final Pattern WIDE_FORM = Pattern.compile("[\\p{Zs}\\x{FF01}-\\x{FF5E}&&[^ ]]");
  private static final Set<String> YES = Set.of("true", "yes", "y", "1");
  private static final Set<String> NO = Set.of("false", "no", "n", "0");

  private final JsonNode input;
  private final String type;
  private final Conventions given;
  private final Clues<Numbers.Mark> marks;
  private final Clues<Dates.Order> orders;

  /** What the user said, or else the first cell that showed each way of writing. */
  private static final class Clues<T extends Enum<T>> {
    private final String option;
    private final @Nullable T given;
    private final Map<T, String> shown = new LinkedHashMap<>();
    private boolean needed;

    Clues(String option, @Nullable T given) {
      this.option = option;
      this.given = given;
    }

    void note(@Nullable T way, boolean open, String text, int row) {
      needed |= way == null && open;
      if (given == null && way != null && !shown.containsKey(way)) {
        shown.put(
            way,
            "%s %s, the only way to read \"%s\" in row %s"
                .formatted(option, way.name().toLowerCase(Locale.ROOT), text, row));
      }
    }

    @Nullable T settled() {
      return shown.size() == 1 ? shown.keySet().iterator().next() : given;
    }
  }

  public Cells(JsonNode input, Conventions given) {
    this.input = input;
    this.type = input.path("type").asString();
    this.given = given;
    marks = new Clues<>("--decimal", given.mark());
    orders = new Clues<>("--dates", given.order());
  }

  public void survey(String text, int row) {
    if (type.equals("integer") || type.equals("decimal")) {
      marks.note(Numbers.shownBy(text), Numbers.isAmbiguous(text), text, row);
    } else if (type.equals("date") || type.equals("timestamp")) {
      orders.note(Dates.shownBy(text), Dates.hasYearLast(text), text, row);
    }
  }

  /** The cell that settled what others in the column mean, if any needed that. */
  public Optional<String> finding() {
    return Stream.of(marks, orders)
        .filter(clues -> clues.shown.size() == 1 && clues.needed)
        .map(clues -> String.join("", clues.shown.values()))
        .findFirst();
  }

  /** The value as the wire has it, the same however it was spelt. Throws {@link Unreadable}. */
  public JsonNode read(String text) {
    var conventions =
        new Conventions(marks.settled(), orders.settled(), given.yearsFrom(), given.zone());
    return switch (type) {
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
