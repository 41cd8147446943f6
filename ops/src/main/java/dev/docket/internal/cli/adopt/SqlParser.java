package dev.docket.internal.cli.adopt;

import dev.docket.internal.cli.adopt.Sql.Call;
import dev.docket.internal.cli.adopt.Sql.Literal;
import dev.docket.internal.cli.adopt.Sql.Name;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the simple expressions of PostgreSQL's and H2's catalogs, in the forms that they print.
 */
final class SqlParser {
  private static final int MAX_TOKENS = 5_000;
  private static final String NUMBER = "[0-9]+(\\.[0-9]*)?([eE][+-]?[0-9]{1,2})?";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(U&)?((?:'[^']*+')++|(?:\"[^\"]*+\")++)|"
              + NUMBER
              + "|[\\p{L}_][\\p{L}\\w$]*|::|[<>=!~|&]+|\\S");
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+\\p{XDigit}{6})");
  private static final String TEXT_TYPE = "text|bpchar|character varying";
  private static final String EXACT_TYPE = "numeric|double precision";

  private final List<String> tokens;
  private int at;

  private SqlParser(String sql) {
    tokens = TOKEN.matcher(sql).results().map(MatchResult::group).toList();
  }

  /** Throws {@link Sql.Unsupported}. */
  static Sql parse(String sql) {
    var parser = new SqlParser(sql);
    require(parser.tokens.size() <= MAX_TOKENS);
    Sql expression = parser.or();
    require(parser.at == parser.tokens.size());
    return expression;
  }

  private Sql or() {
    return chain("or", () -> chain("and", this::not));
  }

  private Sql not() {
    return accept("not") ? new Call("not", not()) : predicate();
  }

  private Sql predicate() {
    Sql left = sum();
    if (accept("=|<>|<|<=|>|>=")) {
      String operator = previous();
      if (!accept(operator.equals("=") ? "any" : operator.equals("<>") ? "all" : "")) {
        return new Call(operator, left, sum());
      }
      if (!(unary() instanceof Call array) || !array.operator().equals("array")) {
        throw new Sql.Unsupported();
      }
      return negated(operator.equals("<>"), in(left, array.operands()));
    }
    if (accept("is")) {
      boolean not = accept("not");
      expect("null");
      return negated(not, new Call("is null", left));
    }
    boolean not = accept("not");
    if (accept("in")) {
      expect("\\(");
      return negated(not, in(left, list("\\)")));
    }
    if (accept("between")) {
      Sql low = new Call(">=", left, sum());
      expect("and");
      return negated(not, new Call("and", low, new Call("<=", left, sum())));
    }
    require(!not);
    return left;
  }

  private static Sql in(Sql value, List<Sql> members) {
    return new Call("in", value, new Call("array", members));
  }

  private static Sql negated(boolean not, Sql condition) {
    return not ? new Call("not", condition) : condition;
  }

  private Sql sum() {
    return chain("[+-]", () -> chain("\\*", this::unary));
  }

  private Sql chain(String operators, Supplier<Sql> operand) {
    Sql left = operand.get();
    while (accept(operators)) {
      left = new Call(previous(), left, operand.get());
    }
    return left;
  }

  private Sql unary() {
    Sql value = accept("-") ? new Literal(number(primary()).negate()) : primary();
    while (accept("::")) {
      value = cast(value, type());
    }
    return value;
  }

  private Sql primary() {
    if (accept("\\(")) {
      Sql inner = or();
      expect("\\)");
      return inner;
    }
    if (accept(NUMBER)) {
      return new Literal(new BigDecimal(previous()));
    }
    if (accept("true|false")) {
      return new Literal(previous().equals("true"));
    }
    if (peek(0).equalsIgnoreCase("date") && peek(1).startsWith("'")) {
      at++;
    }
    String token = peek(0);
    if (accept("(U&)?['\"].+")) {
      return token.endsWith("'") ? new Literal(unquote(token)) : new Name(unquote(token), true);
    }
    expect("[\\p{L}_].*");
    String word = previous();
    if (word.equals("array") && accept("\\[")) {
      return new Call(word, list("]"));
    }
    if (!accept("\\(")) {
      return new Name(token, false);
    }
    if (!word.equals("cast")) {
      return new Call(word, list("\\)"));
    }
    Sql value = or();
    expect("as");
    value = cast(value, type());
    expect("\\)");
    return value;
  }

  private List<Sql> list(String end) {
    List<Sql> items = new ArrayList<>();
    while (!accept(end)) {
      items.add(or());
      accept(",");
    }
    return items;
  }

  /** A type's name with its parameters, but without the brackets of an array. */
  private String type() {
    expect("[\\p{L}_\"].*");
    var type = new StringBuilder(previous());
    while (accept("varying|precision|with|without|time|zone|\\.")
        || (previous().equals(".") && accept(".+"))) {
      type.append(' ').append(previous());
    }
    if (accept("\\(")) {
      type.append(list("\\)").size());
    }
    if (accept("\\[")) {
      expect("]");
    }
    return type.toString();
  }

  /** Of the casts that could change a value, only those of literals are kept, in the literal. */
  private static Sql cast(Sql value, String type) {
    if (value instanceof Call array && array.operator().equals("array")) {
      return new Call("array", array.operands().stream().map(item -> cast(item, type)).toList());
    }
    if (value instanceof Literal) {
      return type.matches("(small|big)?int(eger)?|(numeric|real|double precision|decfloat)\\d?")
          ? new Literal(number(value))
          : value;
    }
    require(type.matches(TEXT_TYPE + "|" + EXACT_TYPE));
    return new Call(type.matches(TEXT_TYPE) ? "as text" : "as number", value);
  }

  private static BigDecimal number(Sql value) {
    if (value instanceof Literal literal && literal.value().toString().matches("-?" + NUMBER)) {
      return new BigDecimal(literal.value().toString());
    }
    throw new Sql.Unsupported();
  }

  private static String unquote(String token) {
    String quote = token.substring(token.length() - 1);
    String text =
        token.substring(token.indexOf(quote) + 1, token.length() - 1).replace(quote + quote, quote);
    return token.startsWith("U&") ? ESCAPE.matcher(text).replaceAll(SqlParser::unescape) : text;
  }

  private static String unescape(MatchResult escape) {
    String code = escape.group(1);
    return Matcher.quoteReplacement(
        code.equals("\\") ? code : Character.toString(Integer.parseInt(code, 16)));
  }

  private String peek(int ahead) {
    return at + ahead < tokens.size() ? tokens.get(at + ahead) : "";
  }

  private String previous() {
    return tokens.get(at - 1).toLowerCase(Locale.ROOT);
  }

  /** Takes the next token if it matches the pattern, in any letter case. */
  private boolean accept(String pattern) {
    boolean matches = at < tokens.size() && peek(0).matches("(?is)" + pattern);
    at += matches ? 1 : 0;
    return matches;
  }

  private void expect(String pattern) {
    require(accept(pattern));
  }

  private static void require(boolean supported) {
    if (!supported) {
      throw new Sql.Unsupported();
    }
  }
}
