package dev.docket.internal.cli.csv;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.cli.io.CommandFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** The table in a CSV file. It is streamed row by row, and may be read more than once. */
public record CsvFile(Path file, Charset encoding, char separator, Row header) {
  public static final int MAX_ROWS = 1_000_000;

  private static final long MAX_BYTES = 1L << 30;
  private static final int MAX_ROW_CHARACTERS = 4 << 20;
  private static final int MAX_LINES_TO_HEADER = 100;
  private static final int MAX_HEAD_CHARACTERS = 256 << 10;
  private static final String SEPARATORS = ",;\t|";
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\\t ]*");

  /**
   * One record of the file.
   *
   * @param number as a spreadsheet shows it
   * @param line where it begins in the file, which is later if a cell above holds line breaks
   */
  public record Row(int number, int line, List<String> cells) {
    /** Returns an empty string past the row's end. */
    public String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    /** Counts the cells, without the empty ones at the row's end. */
    public int width() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }
  }

  /**
   * The header is the first line with the most known names, under whichever separator gives the
   * most. Empty if no line near the top has one.
   */
  public static Optional<CsvFile> open(
      Path file, Charset encoding, @Nullable Character separator, Predicate<String> known) {
    List<String> head = head(file, encoding);
    Matcher declared = SEPARATOR_LINE.matcher(head.get(0));
    String separators =
        separator != null
            ? separator.toString()
            : declared.matches() ? declared.group(1) : SEPARATORS;
    CsvFile best = null;
    long most = 0;
    for (int line = 1; line <= head.size(); line++) {
      for (int index = 0; index < separators.length(); index++) {
        char candidate = separators.charAt(index);
        Row row = firstRow(head, line, candidate);
        long names = row.cells().stream().distinct().filter(known).count();
        if (names > most) {
          best = new CsvFile(file, encoding, candidate, row);
          most = names;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Passes each non-blank row below the header to the reader, until it returns false. */
  public void read(Predicate<Row> reader) {
    int line = header.line();
    try (BufferedReader text = text(file, encoding)) {
      for (int above = 1; above < header.line(); above++) {
        text.readLine();
      }
      var allowance = new RowLimitReader(text);
      CSVParser parser = format(separator).parse(allowance);
      int number = header.number();
      int rows = 0;
      for (CSVRecord record : parser) {
        Row row = row(number++, line, record);
        if (row.number() > header.number() && row.width() > 0) {
          if (++rows > MAX_ROWS) {
            throw new CommandFailure(
                "%s: has more than %,d rows. Split it.".formatted(file, MAX_ROWS));
          }
          if (!reader.test(row)) {
            return;
          }
        }
        line = header.line() + (int) parser.getCurrentLineNumber();
        allowance.left = MAX_ROW_CHARACTERS;
      }
    } catch (IOException failure) {
      throw unreadable(file, encoding, line, failure);
    } catch (UncheckedIOException failure) {
      throw unreadable(file, encoding, line, requireNonNull(failure.getCause()));
    }
  }

  /** Stops a quote that is never closed from taking the rest of the file into memory. */
  private static final class RowLimitReader extends ProxyReader {
    private long left = MAX_ROW_CHARACTERS;

    RowLimitReader(Reader text) {
      super(text);
    }

    @Override
    protected void afterRead(int characters) throws IOException {
      left -= characters;
      if (left < 0) {
        throw new CSVException("The row is too long");
      }
    }
  }

  private static List<String> head(Path file, Charset encoding) {
    try (BufferedReader text = text(file, encoding)) {
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
        throw new CommandFailure(
            file + ": must be a file of up to 1 GiB. It is read twice, so a pipe won't do.");
      }
      char[] start = new char[MAX_HEAD_CHARACTERS];
      String head = new String(start, 0, IOUtils.read(text, start));
      if (head.isBlank()) {
        throw new CommandFailure(file + ": is empty.");
      }
      return head.lines().limit(MAX_LINES_TO_HEADER).toList();
    } catch (IOException failure) {
      throw unreadable(file, encoding, 1, failure);
    }
  }

  /**
   * Parses the row that would begin at this line. A title line may hold unbalanced quotes, and then
   * has no cells.
   */
  private static Row firstRow(List<String> head, int line, char separator) {
    try (CSVParser parser =
        CSVParser.parse(
            String.join("\n", head.subList(line - 1, head.size())), format(separator))) {
      return parser.stream()
          .findFirst()
          .map(record -> row(line, line, record))
          .orElse(new Row(line, line, List.of()));
    } catch (IOException | UncheckedIOException | IllegalArgumentException notARow) {
      return new Row(line, line, List.of());
    }
  }

  private static Row row(int number, int line, CSVRecord record) {
    return new Row(number, line, record.stream().map(cell -> isBlank(cell) ? "" : cell).toList());
  }

  private static boolean isBlank(String cell) {
    return cell.chars().allMatch(c -> Character.isWhitespace(c) || Character.isSpaceChar(c));
  }

  private static CSVFormat format(char separator) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  /** A byte-order mark wins over the given encoding. */
  private static BufferedReader text(Path file, Charset encoding) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    try {
      Charset marked = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
      return new BufferedReader(new InputStreamReader(bytes, marked.newDecoder()));
    } catch (IOException failure) {
      bytes.close();
      throw failure;
    }
  }

  private static CommandFailure unreadable(
      Path file, Charset encoding, int line, IOException failure) {
    if (failure instanceof CharacterCodingException) {
      return new CommandFailure(
          "%s: is not text in %s. Save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252."
              .formatted(file, encoding),
          failure);
    }
    if (failure instanceof CSVException) {
      return new CommandFailure(
          "%s:%s: a quoted cell is not closed where it ends, or the row is longer than %,d characters. Inside quotes, write a quote twice."
              .formatted(file, line, MAX_ROW_CHARACTERS),
          failure);
    }
    return CommandFailure.unreadable(file, failure);
  }
}
