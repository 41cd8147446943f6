package dev.docket.internal.cli.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.RefusedException;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.web.http.JsonBodyParser;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads one column's cells as values of one input. How a cell is read never depends on the column's
 * other cells.
 */
public final class CellReader {
  private static final Pattern WIDE_FORM = Pattern.compile("[\\p{Zs}\\x{FF01}-\\x{FF5E}&&[^ ]]");
  private static final Set<String> YES = Set.of("true", "yes", "y", "1");
  private static final Set<String> NO = Set.of("false", "no", "n", "0");

  private static final Pattern NOT_COMMA_SEPARATED = Pattern.compile("^\\s*[\\[{]|[;|\"\\r\\n]");
  private static final Pattern SHORTENED = Pattern.compile(NumberParser.SHORTENED);

  /**
   * A currency sign before or after the digits. The cent sign is excluded, since dropping it would
   * change the amount.
   */
  private static final Pattern CURRENCY =
      Pattern.compile("(?<=^|^[-−+(]) ?([\\p{Sc}&&[^¢￠]]) *| *([\\p{Sc}&&[^¢￠]])(?=[-)]?$)");

  private final String type;
  private final List<String> choices;
  private final CellConventions conventions;
  private @Nullable CellReader items;
  private @Nullable String currency;

  public CellReader(String type, List<String> choices, CellConventions conventions) {
    this.type = type;
    this.choices = choices;
    this.conventions = conventions;
  }

  public static CellReader ofList(
      String itemType, List<String> choices, CellConventions conventions) {
    var list = new CellReader("list", List.of(), conventions);
    list.items = new CellReader(itemType, choices, conventions);
    return list;
  }

  /**
   * Returns the value in its canonical JSON form. Throws {@link UnreadableCellException} if the
   * cell is invalid or ambiguous.
   */
  public JsonNode read(String cell) {
    String text = FormulaEscaping.text(cell);
    return switch (type) {
      case "integer" -> whole(NumberParser.read(amount(text), conventions.mark(), true));
      case "decimal" ->
          FieldValues.write(NumberParser.read(amount(text), conventions.mark(), false));
      case "date" -> FieldValues.write(DateParser.date(text, conventions));
      case "timestamp" -> FieldValues.write(DateParser.timestamp(text, conventions));
      case "boolean" -> FieldValues.write(parseBoolean(text.strip().toLowerCase(Locale.ROOT)));
      case "enum" -> choice(text);
      case "list" -> list(text);
      case "ref" -> FieldValues.write(requireUnshortened(cell));
      default -> FieldValues.write(text(requireUnshortened(cell)));
    };
  }

  /** Whether the cell stands for no value. */
  public static boolean isEmpty(String cell) {
    return cell.isEmpty() || cell.equals("=\"\"");
  }

  /** Whether a value that was read, or each item of a list, is the one that the server holds. */
  public static boolean same(String type, JsonNode read, JsonNode stored) {
    if (read.isContainer() || stored.isContainer()) {
      return read.isArray()
          && stored.isArray()
          && read.size() == stored.size()
          && IntStream.range(0, read.size())
              .allMatch(index -> same(type, read.get(index), stored.get(index)));
    }
    if (read.isNull() || stored.isNull()) {
      return read.equals(stored);
    }
    return switch (type) {
      case "decimal" ->
          read.asDecimalOpt().isPresent()
              && read.asDecimal().compareTo(new BigDecimal(stored.asString())) == 0;
      case "string", "ref" -> text(read.asString()).equals(text(stored.asString()));
      default -> read.isValueNode() && read.asString().equals(stored.asString());
    };
  }

  private static String requireUnshortened(String cell) {
    if (SHORTENED.matcher(cell).matches()) {
      throw NumberParser.shortened();
    }
    return FormulaEscaping.text(cell);
  }

  /** Removes the currency sign, which must be the same in the whole column. */
  private String amount(String text) {
    Matcher found = CURRENCY.matcher(asciiForms(text));
    if (!found.find()) {
      return text;
    }
    String sign = found.group().strip();
    currency = requireNonNullElse(currency, sign);
    if (!sign.equals(currency)) {
      throw new UnreadableCellException(
          "is in %s, and an earlier cell of the column is in %s.".formatted(sign, currency));
    }
    return found.replaceFirst("");
  }

  /** Normalizes line breaks and accents, so that it does not matter which system saved the file. */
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
      throw new UnreadableCellException("is not a whole number.");
    }
    return Json.NODES.numberNode(number.toBigInteger());
  }

  private static boolean parseBoolean(String word) {
    if (!YES.contains(word) && !NO.contains(word)) {
      throw new UnreadableCellException("is none of true, false, yes, no, 1 and 0.");
    }
    return YES.contains(word);
  }

  /** Matches a choice in any letter case. Other text is passed on for the server to refuse. */
  private JsonNode choice(String text) {
    String folded = CaseFolding.fold(text.strip());
    List<String> alike =
        choices.stream().filter(choice -> CaseFolding.fold(choice).equals(folded)).toList();
    return FieldValues.write(alike.size() == 1 ? alike.get(0) : text);
  }

  /**
   * Numbers and dates may hold commas, and a cell with another separator would pass for one item.
   */
  private JsonNode list(String text) {
    CellReader item = items;
    if (item != null
        && item.type.matches("string|enum")
        && !NOT_COMMA_SEPARATED.matcher(text).find()) {
      return Json.array()
          .addAll(
              Stream.of(text.split(",", -1))
                  .map(String::strip)
                  .filter(each -> !each.isEmpty())
                  .map(item::read)
                  .toList());
    }
    try {
      return JsonBodyParser.parse(text.getBytes(UTF_8));
    } catch (RefusedException malformed) {
      throw new UnreadableCellException("is not a list in JSON, such as [\"a\", \"b\"].");
    }
  }
}
