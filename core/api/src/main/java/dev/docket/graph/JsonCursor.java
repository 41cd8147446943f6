package dev.docket.graph;

import static dev.docket.internal.request.ProtocolLimits.quote;

import dev.docket.internal.request.ProtocolLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A JSON value with its path in the document, read strictly. Every schema violation names that
 * path.
 */
final class JsonCursor {

  /** Bounds every recursion over a decoded value. Choices nested to the depth ceiling take 192. */
  private static final int MAX_NESTING = 200;

  private static final int MAX_ITEMS = 4096;
  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_REFERENCE_LENGTH = 256;

  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]*");
  private static final Pattern REFERENCE = Pattern.compile(NAME.pattern() + "@[1-9][0-9]*");

  private final JsonNode value;
  private final @Nullable JsonCursor parent;
  private final Object step;
  private final int depth;

  private JsonCursor(JsonNode value, @Nullable JsonCursor parent, Object step) {
    this.value = value;
    this.parent = parent;
    this.step = step;
    this.depth = parent == null ? 0 : parent.depth + 1;
  }

  static JsonCursor root(String label, JsonNode value) {
    return new JsonCursor(value, null, label);
  }

  /**
   * Whether a number has no fraction. The protocol reads {@code 1.0} and {@code 1e0} as doubles.
   */
  static boolean isWhole(JsonNode number) {
    if (!number.isFloatingPointNumber()) {
      return number.isIntegralNumber();
    }
    double approximation = number.numberValue().doubleValue();
    return Double.isFinite(approximation) && approximation == Math.rint(approximation);
  }

  /** The JIT would inline a concatenation here into every frame of the recursive decoders. */
  MalformedGraphException violation(String problem) {
    return new MalformedGraphException(String.join(": ", location(), problem));
  }

  private String location() {
    if (parent == null) {
      return step.toString();
    }
    return parent.location() + (step instanceof Integer ? "[" + step + "]" : "." + step);
  }

  private JsonCursor child(JsonNode child, Object childStep) {
    if (depth >= MAX_NESTING) {
      throw violation("is nested more than " + MAX_NESTING + " levels deep");
    }
    return new JsonCursor(child, this, childStep);
  }

  private JsonNode object() {
    if (!value.isObject()) {
      throw violation("must be an object");
    }
    return value;
  }

  /** Refuses any member but these. It does not require them: {@link #get} does. */
  JsonCursor only(String... members) {
    List<String> known = Arrays.asList(members);
    for (String member : object().propertyNames()) {
      if (!known.contains(member)) {
        throw violation("has the unknown member " + quote(member));
      }
    }
    return this;
  }

  JsonCursor get(String member) {
    JsonNode found = object().get(member);
    if (found == null) {
      throw violation("lacks the member %s".formatted(quote(member)));
    }
    return child(found, member);
  }

  /** A member for which null means the same as absence. */
  <T> @Nullable T optional(String member, Function<JsonCursor, T> decoder) {
    return object().hasNonNull(member) ? decoder.apply(get(member)) : null;
  }

  String text() {
    if (!value.isString()) {
      throw violation("must be a string");
    }
    return value.stringValue();
  }

  boolean bool() {
    if (!value.isBoolean()) {
      throw violation("must be true or false");
    }
    return value.booleanValue();
  }

  String name() {
    return checkedName(text());
  }

  private String checkedName(String text) {
    if (text.length() > MAX_NAME_LENGTH || !NAME.matcher(text).matches()) {
      throw violation(
          quote(text)
              + " is not a name: up to 128 letters, digits, '_', '.' or '-', starting with a letter or '_'");
    }
    return text;
  }

  String reference() {
    String text = text();
    if (text.length() > MAX_REFERENCE_LENGTH || !REFERENCE.matcher(text).matches()) {
      throw violation(quote(text) + " is not of the form name@version, in at most 256 characters");
    }
    return text;
  }

  long positiveInteger() {
    return integer(1, ProtocolLimits.MAX_INTEGER);
  }

  long integer(long least, long most) {
    double number = isWhole(value) ? value.numberValue().doubleValue() : Double.NaN;
    if (number >= (double) least && number <= (double) most) {
      return (long) number;
    }
    throw violation("must be an integer from " + least + " to " + most);
  }

  String oneOf(String... allowed) {
    return oneOf(allowed, Function.identity());
  }

  <T> T oneOf(T[] allowed, Function<T, String> spelling) {
    String text = text();
    for (T candidate : allowed) {
      if (spelling.apply(candidate).equals(text)) {
        return candidate;
      }
    }
    throw violation(quote(text) + " is not one of " + Stream.of(allowed).map(spelling).toList());
  }

  <E extends Enum<E>> E constant(E[] allowed) {
    return oneOf(allowed, GraphEncoder::wireName);
  }

  <T> List<T> list(Function<JsonCursor, T> decoder) {
    return list(0, Integer.MAX_VALUE, decoder);
  }

  <T> List<T> nonEmptyList(Function<JsonCursor, T> decoder) {
    return list(1, MAX_ITEMS, decoder);
  }

  <T> List<T> list(int least, int most, Function<JsonCursor, T> decoder) {
    if (!value.isArray()) {
      throw violation("must be an array");
    }
    if (value.size() < least || value.size() > most) {
      String limit = value.size() < least ? "at least " + least : "at most " + most;
      throw violation("must hold " + limit + ", not " + value.size());
    }
    List<T> items = new ArrayList<>(value.size());
    for (int i = 0; i < value.size(); i++) {
      items.add(decoder.apply(child(value.get(i), i)));
    }
    return Collections.unmodifiableList(items);
  }

  <T> List<T> distinctList(int least, int most, Function<JsonCursor, T> decoder) {
    Set<T> seen = new HashSet<>();
    return list(
        least,
        most,
        item -> {
          T decoded = decoder.apply(item);
          if (!seen.add(decoded)) {
            throw item.violation("repeats an earlier entry");
          }
          return decoded;
        });
  }

  SortedSet<String> labels() {
    return Collections.unmodifiableSortedSet(
        new TreeSet<>(distinctList(1, MAX_ITEMS, JsonCursor::name)));
  }

  /** An object whose keys are names of the author's choosing. */
  <T> SortedMap<String, T> namedMembers(Function<JsonCursor, T> decoder) {
    SortedMap<String, T> members = new TreeMap<>();
    for (String key : object().propertyNames()) {
      members.put(checkedName(key), decoder.apply(get(key)));
    }
    return Collections.unmodifiableSortedMap(members);
  }
}
