package dev.docket.internal.cli.generate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.json.Sha256;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/**
 * Turns a program's names into Java's. Names that clash all give way, and none is numbered, so that
 * a new order of declarations cannot make one name stand for another's value.
 */
final class JavaNames {
  /** Three of them, with their suffixes, make a class file's name. */
  private static final int MAX_TYPE_LENGTH = 64;

  private static final Pattern WORD_BREAK =
      Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]+|(?<=[\\p{Ll}\\p{Nd}])(?=\\p{Lu})");

  /** The names that generated code uses, and the file names that Windows refuses. */
  private static final Pattern RESERVED_TYPE =
      Pattern.compile(
          "Object|String|Long|Boolean|Override|List|Map|Objects|BigDecimal|LocalDate|Instant|Duration"
              + "|Nullable|NullMarked|JsonCreator|JsonValue|Values|ValueReader|ValuesWriter|Patch"
              + "|TypedValues|TypedCommand|TypedChoice|EventName|FileInfo|ActionCommand"
              + "|ActionRecord|QueryRequest|QueryRecord|Builder|Output|ACTION"
              + "|(?i:Con|Prn|Aux|Nul|Com\\d|Lpt\\d)");

  /** The methods with no parameter that a generated record has. */
  private static final Pattern RESERVED_MEMBER =
      Pattern.compile(
          "clone|finalize|getClass|hashCode|notify|notifyAll|toString|wait|equals"
              + "|toValues|toCommand|builder|query");

  private JavaNames() {}

  /**
   * A type's name for each key, from the first of its spellings that is free. They differ in more
   * than case, as files must.
   */
  static Map<String, String> types(Map<String, List<String>> spellings, Collection<String> taken) {
    Map<String, List<String>> wishes = new HashMap<>();
    spellings.forEach((key, each) -> wishes.put(key, each.stream().map(JavaNames::type).toList()));
    return allocate(
        wishes, taken, RESERVED_TYPE.asMatchPredicate(), name -> name.toLowerCase(Locale.ROOT));
  }

  static Map<String, String> members(Collection<String> names, Collection<String> taken) {
    return allocate(
        wishes(names, JavaNames::member), taken, RESERVED_MEMBER.asMatchPredicate(), name -> name);
  }

  static Map<String, String> constants(Collection<String> names) {
    return allocate(wishes(names, JavaNames::constant), Set.of(), name -> false, name -> name);
  }

  /** Text as Javadoc that shows it, with no character that could end a comment or open a tag. */
  static String javadoc(String text) {
    return text.codePoints()
        .map(c -> Character.isISOControl(c) ? ' ' : c)
        .mapToObj(c -> "*/\\<>&@{}".indexOf(c) < 0 ? Character.toString(c) : "&#" + c + ";")
        .collect(joining());
  }

  static String capitalized(String word) {
    return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
  }

  private static Map<String, List<String>> wishes(
      Collection<String> names, UnaryOperator<String> style) {
    Map<String, List<String>> wishes = new HashMap<>();
    names.forEach(name -> wishes.put(name, List.of(style.apply(name))));
    return wishes;
  }

  /** Each key tries its wishes, then the last with "_", then that with its own digest. */
  private static Map<String, String> allocate(
      Map<String, List<String>> wishes,
      Collection<String> taken,
      Predicate<String> reserved,
      UnaryOperator<String> fold) {
    Set<String> used = new HashSet<>(taken.stream().map(fold).toList());
    Map<String, String> names = new HashMap<>();
    for (int round = 0; names.size() < wishes.size(); round++) {
      Map<String, String> tries = new HashMap<>();
      for (var wish : wishes.entrySet()) {
        if (!names.containsKey(wish.getKey())) {
          tries.put(wish.getKey(), attempt(wish.getKey(), wish.getValue(), round));
        }
      }
      Map<String, Long> wanted = tries.values().stream().collect(groupingBy(fold, counting()));
      tries.forEach(
          (key, name) -> {
            if (wanted.getOrDefault(fold.apply(name), 0L) == 1
                && SourceVersion.isName(name)
                && !reserved.test(name)
                && used.add(fold.apply(name))) {
              names.put(key, name);
            }
          });
    }
    return names;
  }

  private static String attempt(String key, List<String> wishes, int round) {
    if (round < wishes.size()) {
      return wishes.get(round);
    }
    int digits = 4 * (round - wishes.size());
    return wishes.get(wishes.size() - 1) + "_" + digest(key).substring(0, digits);
  }

  private static String digest(String text) {
    return Sha256.hex(text.getBytes(UTF_8));
  }

  private static String type(String name) {
    String type = camel(name, "Type");
    return type.substring(0, Math.min(type.length(), MAX_TYPE_LENGTH));
  }

  private static String member(String name) {
    String camel = camel(name, "Value");
    // As URL is url, and URLPath is urlPath.
    String rest = camel.replaceFirst("^[A-Z]+(?![a-z])|^[A-Z]", "");
    return camel.substring(0, camel.length() - rest.length()).toLowerCase(Locale.ROOT) + rest;
  }

  private static String camel(String name, String prefix) {
    String ascii = Normalizer.normalize(name, Normalizer.Form.NFD).replaceAll("\\P{ASCII}", "");
    String camel = words(ascii).map(JavaNames::capitalized).collect(joining());
    if (camel.isEmpty()) {
      return prefix + "_" + digest(name).substring(0, 4);
    }
    return Character.isDigit(camel.charAt(0)) ? prefix + camel : camel;
  }

  private static String constant(String name) {
    String constant = words(name).collect(joining("_")).toUpperCase(Locale.ROOT);
    if (constant.isEmpty()) {
      return "VALUE_" + digest(name).substring(0, 4);
    }
    return Character.isLetter(constant.codePointAt(0)) ? constant : "_" + constant;
  }

  /** An enclosing mark is the one kind that a Java name cannot hold. */
  private static Stream<String> words(String name) {
    return WORD_BREAK.splitAsStream(name.replaceAll("\\p{Me}", "")).filter(word -> !word.isEmpty());
  }
}
