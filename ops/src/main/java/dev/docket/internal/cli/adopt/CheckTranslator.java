package dev.docket.internal.cli.adopt;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.cli.adopt.Sql.Call;
import dev.docket.internal.cli.adopt.Sql.Literal;
import dev.docket.internal.cli.adopt.Sql.Name;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes an SQL check as an expression that passes the same rows. SQL passes a check whose result
 * is unknown, so a comparison with an absent value passes, and so does its negation.
 *
 * @param fields gives the field of a column, or throws {@link Sql.Unsupported}
 */
record CheckTranslator(Function<Name, MappedField> fields) {
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=", "in");

  /** How a value compares. Text has no order here, since collations differ. */
  enum Kind {
    NUMBER,
    TEXT,
    DATE,
    TIMESTAMP,
    BOOLEAN,
    OPAQUE
  }

  /** A value's expression, and the optional fields that it needs. */
  private record Term(String text, Kind kind, List<String> optional) {}

  /** Throws {@link Sql.Unsupported}. */
  String translate(Sql check) {
    return String.join(" || ", alternatives(check, true));
  }

  /** Expressions of which one is true exactly when the condition is {@code wanted} or unknown. */
  private List<String> alternatives(Sql sql, boolean wanted) {
    if (!(sql instanceof Call call)) {
      Term flag = term(sql, Kind.BOOLEAN);
      return orAbsent((wanted ? "" : "!") + flag.text(), List.of(flag));
    }
    Sql first = call.operands().stream().findFirst().orElseThrow(Sql.Unsupported::new);
    return switch (call.operator()) {
      case "not" -> alternatives(first, !wanted);
      case "and", "or" -> {
        Stream<List<String>> sides =
            call.operands().stream().map(side -> alternatives(side, wanted));
        yield call.operator().equals("and") == wanted
            ? List.of(sides.map(CheckTranslator::bracketed).collect(joining(" && ")))
            : sides.flatMap(List::stream).distinct().toList();
      }
      case "is null" -> {
        if (!(first instanceof Name name)) {
          throw new Sql.Unsupported();
        }
        yield List.of((wanted ? "!" : "") + "has(self." + fields.apply(name).name() + ")");
      }
      default -> comparison(call, wanted);
    };
  }

  private List<String> comparison(Call call, boolean wanted) {
    String operator = call.operator();
    require(COMPARISONS.contains(operator));
    Sql first = call.operands().get(0);
    Sql second = call.operands().get(1);
    Kind kind = term(first instanceof Literal ? second : first).kind();
    require(kind != Kind.OPAQUE && (kind != Kind.TEXT || operator.matches("=|<>|in")));
    Term left = term(first, kind);
    Term right = term(second, kind);
    String written = operator.equals("=") ? "==" : operator.replace("<>", "!=");
    String text = left.text() + " " + written + " " + right.text();
    return orAbsent(wanted ? text : "!(" + text + ")", List.of(left, right));
  }

  private static List<String> orAbsent(String text, List<Term> terms) {
    Stream<String> absent = optional(terms).stream().map(name -> "!has(self." + name + ")");
    return Stream.concat(absent, Stream.of(text)).toList();
  }

  private static String bracketed(List<String> alternatives) {
    String text = String.join(" || ", alternatives);
    return alternatives.size() > 1 ? "(" + text + ")" : text;
  }

  private Term term(Sql sql, Kind kind) {
    if (sql instanceof Call array && array.operator().equals("array")) {
      require(array.operands().stream().allMatch(Literal.class::isInstance));
      String members =
          array.operands().stream().map(one -> term(one, kind).text()).collect(joining(", "));
      return new Term("[" + members + "]", kind, List.of());
    }
    Term term = term(sql);
    if (kind == Kind.DATE
        && sql instanceof Literal literal
        && literal.value().toString().matches("\\d{4}-\\d\\d-\\d\\d")) {
      return new Term("date(" + term.text() + ")", kind, List.of());
    }
    require(term.kind() == kind);
    return term;
  }

  private Term term(Sql sql) {
    if (sql instanceof Name name) {
      MappedField field = fields.apply(name);
      return new Term(
          "self." + field.name(),
          kind(field),
          field.isRequired() ? List.of() : List.of(field.name()));
    }
    if (sql instanceof Literal literal) {
      return literal(literal.value());
    }
    var call = (Call) sql;
    List<Sql> operands = call.operands();
    return switch (call.operator()) {
      case "as text" -> term(operands.get(0), Kind.TEXT);
      case "as number" -> term(operands.get(0), Kind.NUMBER);
      case "length", "char_length", "character_length" -> {
        require(operands.size() == 1);
        Term text = term(operands.get(0), Kind.TEXT);
        yield new Term("size(" + text.text() + ")", Kind.NUMBER, text.optional());
      }
      case "+", "-", "*" -> {
        List<Term> sides = operands.stream().map(side -> term(side, Kind.NUMBER)).toList();
        String text = sides.stream().map(Term::text).collect(joining(" " + call.operator() + " "));
        yield new Term("(" + text + ")", Kind.NUMBER, optional(sides));
      }
      default -> throw new Sql.Unsupported();
    };
  }

  private static Term literal(Object value) {
    if (value instanceof BigDecimal number) {
      return new Term(number.toPlainString(), Kind.NUMBER, List.of());
    }
    if (value instanceof String text) {
      String escaped = Json.text(text).replace("'", "\\'");
      return new Term("'" + escaped.substring(1, escaped.length() - 1) + "'", Kind.TEXT, List.of());
    }
    return new Term(value.toString(), Kind.BOOLEAN, List.of());
  }

  static Kind kind(MappedField field) {
    SqlType type = field.column() == null ? SqlType.OTHER : field.column().type();
    return switch (field.type()) {
      case "integer", "decimal" -> Kind.NUMBER;
      case "date" -> Kind.DATE;
      case "timestamp" -> Kind.TIMESTAMP;
      case "boolean" -> Kind.BOOLEAN;
      default ->
          type == SqlType.TEXT || type == SqlType.PADDED_TEXT || type == SqlType.ENUM
              ? Kind.TEXT
              : Kind.OPAQUE;
    };
  }

  private static List<String> optional(List<Term> terms) {
    return terms.stream().flatMap(term -> term.optional().stream()).distinct().toList();
  }

  private static void require(boolean supported) {
    if (!supported) {
      throw new Sql.Unsupported();
    }
  }
}
