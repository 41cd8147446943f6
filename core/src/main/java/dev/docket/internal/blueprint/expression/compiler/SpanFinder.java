package dev.docket.internal.blueprint.expression.compiler;

import static java.util.Objects.requireNonNull;

import dev.cel.common.ast.CelExpr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the text of each part of a parsed expression. The parser keeps one position a node, such as
 * an operator's, so a node's extent is worked out from the tokens around it.
 */
final class SpanFinder {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>//[^\\n]*)"
              + "|(?<prefix>[rRbB]{0,2})(?<quote>'''|\"\"\"|'|\"|`)"
              + "|0[xX]\\w+|\\d*\\.?\\d+(?:[eE][+-]?\\d+)?[uU]?|\\w+|\\S");

  private final String source;
  private final Map<Long, Integer> positions;
  private final List<Integer> starts = new ArrayList<>();
  private final List<Integer> ends = new ArrayList<>();

  /** Each bracket's token to its partner's, in both directions. */
  private final Map<Integer, Integer> partners = new HashMap<>();

  SpanFinder(String source, Map<Long, Integer> positions) {
    this.source = source;
    this.positions = positions;
    Deque<Integer> open = new ArrayDeque<>();
    Matcher token = TOKEN.matcher(source);
    for (int at = 0; token.find(at); ) {
      at = token.group("quote") == null ? token.end() : endOfQuoted(token);
      if (token.group("comment") == null) {
        add(token.start(), at, open);
      }
    }
  }

  /** The index of a line counted from 1 and a column counted in code points from 0. */
  static int offset(String source, int line, int column) {
    int start = 0;
    for (int passed = 1; passed < line; passed++) {
      start = source.indexOf('\n', start) + 1;
    }
    int left = source.codePointCount(start, source.length());
    return source.offsetByCodePoints(start, Math.max(0, Math.min(column, left)));
  }

  Span whole() {
    return new Span(source, 0, source.length());
  }

  /** The token that the parser names for the node: a literal, an operator, a dot or a bracket. */
  Span anchor(CelExpr node) {
    int token = tokenOf(node);
    return span(token, token);
  }

  /** The name of a selected field or a called function, and otherwise the anchor. */
  Span name(CelExpr node) {
    int token = tokenOf(node);
    if (node.getKind() == CelExpr.ExprKind.Kind.SELECT || is(token, '.')) {
      token++;
    } else if (node.getKind() == CelExpr.ExprKind.Kind.CALL && is(token, '(')) {
      token--;
    }
    return span(token, token);
  }

  /** A number with the minus sign that the parser made part of it. */
  Span signed(CelExpr node) {
    int token = tokenOf(node);
    return span(token > 0 && is(token - 1, '-') ? token - 1 : token, token);
  }

  /** The node with its parts, and both ends of every bracket among them. */
  Span around(CelExpr node, List<CompiledTerm> parts) {
    int first = Math.min(tokenOf(node), tokenAt(name(node).start()));
    int last = Math.max(tokenOf(node), tokenAt(name(node).start()));
    for (CompiledTerm part : parts) {
      first = Math.min(first, tokenAt(part.span().start()));
      last = Math.max(last, tokenAt(part.span().end() - 1));
    }
    int from = first;
    int to = last;
    for (int token = first; token <= last; token++) {
      int partner = partners.getOrDefault(token, token);
      from = Math.min(from, partner);
      to = Math.max(to, partner);
    }
    return span(from, to);
  }

  private void add(int start, int end, Deque<Integer> open) {
    int token = starts.size();
    starts.add(start);
    ends.add(end);
    char first = source.charAt(start);
    if ("([{".indexOf(first) >= 0) {
      open.push(token);
    } else if (")]}".indexOf(first) >= 0) {
      int opener = open.pop();
      partners.put(opener, token);
      partners.put(token, opener);
    }
  }

  private int endOfQuoted(Matcher opening) {
    String quote = opening.group("quote");
    boolean raw = opening.group("prefix").matches(".?[rR].?");
    int at = opening.end();
    while (at < source.length() && !source.startsWith(quote, at)) {
      at += !raw && source.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(source.length(), at + quote.length());
  }

  private boolean is(int token, char punctuation) {
    return ends.get(token) == starts.get(token) + 1
        && source.charAt(starts.get(token)) == punctuation;
  }

  private int tokenOf(CelExpr node) {
    return tokenAt(source.offsetByCodePoints(0, requireNonNull(positions.get(node.id()))));
  }

  private int tokenAt(int offset) {
    int found = Collections.binarySearch(starts, offset);
    return found >= 0 ? found : -found - 2;
  }

  private Span span(int firstToken, int lastToken) {
    return new Span(source, starts.get(firstToken), ends.get(lastToken));
  }
}
