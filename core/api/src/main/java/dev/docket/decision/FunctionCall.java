package dev.docket.decision;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a function written in Java is asked. An argument is a String, Long, BigDecimal, Boolean,
 * LocalDate or Instant, or a List of those or of rows, which are Maps. An instance comes as its id.
 *
 * @param token the function's name in the program, {@code module.name}
 * @param arguments by the names of their parameters, without those that are null
 */
public record FunctionCall(
    String token, String binding, String tenant, Map<String, Object> arguments) {
  public FunctionCall {
    arguments = Collections.unmodifiableMap(new LinkedHashMap<>(arguments));
  }

  /** Throws {@link IllegalArgumentException} if the argument is null or of another type. */
  public <T> T argument(String name, Class<T> type) {
    Object value = arguments.get(name);
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(
          "%s needs '%s' as a %s, but %s gives %s"
              .formatted(
                  binding,
                  name,
                  type.getSimpleName(),
                  token,
                  value == null ? "none" : "a " + value.getClass().getSimpleName()));
    }
    return type.cast(value);
  }
}
