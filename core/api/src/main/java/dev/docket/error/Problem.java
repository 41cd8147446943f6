package dev.docket.error;

import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The error envelope. It holds no stored value, SQL, path or stack, so any caller may see all of
 * it.
 */
public record Problem(
    String code,
    ErrorKind kind,
    int status,
    String message,
    boolean retryable,
    boolean recoverable,
    @Nullable String token,
    Values details,
    Map<String, String> metadata,
    List<Remedy> remedies) {

  public Problem withMessage(String other) {
    return new Problem(
        code, kind, status, other, retryable, recoverable, token, details, metadata, remedies);
  }

  public Problem withToken(String token) {
    return new Problem(
        code, kind, status, message, retryable, recoverable, token, details, metadata, remedies);
  }

  public Problem withKind(ErrorKind kind) {
    return new Problem(
        code, kind, status, message, retryable, recoverable, token, details, metadata, remedies);
  }

  public Problem asRetryable() {
    return new Problem(
        code, kind, status, message, true, recoverable, token, details, metadata, remedies);
  }

  public Problem withDetail(String name, Object value) {
    Values more = details.with(name, value);
    return new Problem(
        code, kind, status, message, retryable, recoverable, token, more, metadata, remedies);
  }

  public Problem withMetadata(String name, String value) {
    var more = new TreeMap<>(metadata);
    more.put(name, value);
    return new Problem(
        code, kind, status, message, retryable, recoverable, token, details, more, remedies);
  }

  public Problem withRemedies(List<Remedy> remedies) {
    return new Problem(
        code, kind, status, message, retryable, recoverable, token, details, metadata, remedies);
  }

  /** The index of the request's command that was refused, if it was one of them. */
  public OptionalInt command() {
    return details.get("command") instanceof Long index
        ? OptionalInt.of(index.intValue())
        : OptionalInt.empty();
  }

  public boolean is(ErrorCode other) {
    return code.equals(other.name());
  }
}
