package dev.docket.typed;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionResult;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.query.QueryRecord;
import dev.docket.value.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one type from {@link Values}, for generated classes. A value that does not fit throws
 * {@link IllegalArgumentException}, which names the member.
 */
public final class ValueReader<T> {
  public static final ValueReader<String> TEXT = new ValueReader<>(String.class::cast);
  public static final ValueReader<Long> INTEGER = new ValueReader<>(Long.class::cast);
  public static final ValueReader<BigDecimal> DECIMAL = parsing(BigDecimal::new);
  public static final ValueReader<Boolean> BOOLEAN = new ValueReader<>(Boolean.class::cast);
  public static final ValueReader<LocalDate> DATE = parsing(LocalDate::parse);
  public static final ValueReader<Instant> TIMESTAMP = parsing(Instant::parse);
  public static final ValueReader<Duration> DURATION = parsing(Duration::parse);
  public static final ValueReader<FileInfo> FILE = object(file -> file.as(FileInfo.class));
  public static final ValueReader<Object> ANY = new ValueReader<>(value -> value);

  private static final ClassValue<Map<String, Object>> CHOICES =
      new ClassValue<>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
          return Stream.of(type.getEnumConstants())
              .collect(Collectors.toMap(each -> ((TypedChoice) each).text(), each -> each));
        }
      };

  private final Function<Object, T> convert;

  private ValueReader(Function<Object, T> convert) {
    this.convert = convert;
  }

  private static <T> ValueReader<T> parsing(Function<String, T> parser) {
    return new ValueReader<>(value -> parser.apply(value.toString()));
  }

  public static <T> ValueReader<T> object(Function<Values, T> from) {
    return new ValueReader<>(value -> from.apply((Values) value));
  }

  public static <T extends Enum<T> & TypedChoice> ValueReader<T> choice(Class<T> type) {
    return new ValueReader<>(
        value -> {
          Object constant = CHOICES.get(type).get(value.toString());
          if (constant == null) {
            throw new IllegalArgumentException(type.getName() + " has no such choice.");
          }
          return type.cast(constant);
        });
  }

  /** For a field's or an input's list, which holds no null. */
  public ValueReader<List<T>> list() {
    return new ValueReader<>(value -> ((List<?>) value).stream().<T>map(convert).toList());
  }

  /** For a list that an expression made. */
  public ValueReader<List<@Nullable T>> listWithNulls() {
    return new ValueReader<>(
        value -> ((List<?>) value).stream().<@Nullable T>map(this::read).toList());
  }

  public ValueReader<Map<String, @Nullable T>> map() {
    return object(
        members -> {
          Map<String, @Nullable T> map = new LinkedHashMap<>();
          members.forEach((name, member) -> map.put(name, read(member)));
          return Collections.unmodifiableMap(map);
        });
  }

  public @Nullable T optional(Values values, String name) {
    try {
      return read(values.get(name));
    } catch (RuntimeException misfit) {
      throw new IllegalArgumentException(
          name + " does not fit its generated type. Generate it from the program in force.",
          misfit);
    }
  }

  public T required(Values values, String name) {
    T value = optional(values, name);
    if (value == null) {
      throw new IllegalArgumentException(name + " is required, and is absent.");
    }
    return value;
  }

  public Patch<T> patch(Values values, String name) {
    return new Patch<>(!values.containsKey(name), optional(values, name));
  }

  private @Nullable T read(@Nullable Object value) {
    return value == null ? null : convert.apply(value);
  }

  /** The output of the record's last command of this action. A refusal in its place is thrown. */
  public static Values output(ActionRecord record, String action) {
    Problem error = record.error();
    if (error != null) {
      throw new RefusedException(error);
    }
    return record.results().stream()
        .filter(result -> result.action().equals(action))
        .reduce((earlier, later) -> later)
        .map(ActionResult::output)
        .orElseThrow(() -> new IllegalArgumentException("The record has no " + action + "."));
  }

  /** The rows of an answer, which must be from this projection. */
  public static <T> List<T> rows(
      QueryRecord answer, String entity, String projection, Function<Values, T> from) {
    if (!answer.entity().equals(entity) || !answer.projection().equals(projection)) {
      throw new IllegalArgumentException(
          "These are rows of %s.%s, not of %s.%s."
              .formatted(answer.entity(), answer.projection(), entity, projection));
    }
    return answer.rows().stream().map(from).toList();
  }
}
