package dev.docket.expression;

import dev.docket.expression.Syntax.Form;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A checked expression or part of one, ready to run.
 *
 * @param operands and {@code form} and {@code path} are what {@link Syntax} shows
 */
record Term(
    ValueType type,
    Step step,
    Span span,
    Reads reads,
    Form form,
    List<Term> operands,
    @Nullable String path)
    implements Expression {
  /** Computes a term's value. */
  interface Step {
    @Nullable Object run(Frame frame);
  }

  /** The evaluator of a literal, whose value is known at compile time. */
  record Constant(@Nullable Object value) implements Step {
    @Override
    public @Nullable Object run(Frame frame) {
      return value;
    }
  }

  private record Told(String text, Step inner) implements Step {
    @Override
    public @Nullable Object run(Frame frame) {
      Object value = inner.run(frame);
      frame.tell(text, value);
      return value;
    }
  }

  static Term literal(ValueType type, @Nullable Object value, Span span) {
    return new Term(type, new Constant(value), span, Reads.NONE, Form.LITERAL, List.of(), null);
  }

  /**
   * Creates a term that reads what its operands read, and whose value may come from any of them.
   */
  static Term of(ValueType type, Step step, Span span, Form form, List<Term> operands) {
    return new Term(type, step, span, Reads.of(operands).as(type), form, operands, null);
  }

  /**
   * A copy that passes its value to the observer. A literal, or a term that reads a macro's
   * variable, is returned unchanged.
   */
  Term told() {
    return reads.locals() != 0 || step instanceof Told || isLiteral()
        ? this
        : new Term(type, new Told(span.text(), step), span, reads, form, operands, path);
  }

  Term reading(Reads other) {
    return new Term(type, step, span, other.as(type), form, operands, path);
  }

  Term spanning(Span other) {
    return new Term(type, step, other, reads, form, operands, path);
  }

  /** The value, if this is a literal scalar. */
  @Nullable Object constant() {
    return step instanceof Constant constant ? constant.value() : null;
  }

  private boolean isLiteral() {
    return form == Form.LITERAL
        || (form == Form.LIST && operands.stream().allMatch(Term::isLiteral));
  }

  @Override
  public String source() {
    return span.text();
  }

  @Override
  public Set<String> paths() {
    return reads.paths();
  }

  @Override
  public @Nullable Object evaluate(Scope scope) {
    return step.run(new Frame(scope, null));
  }

  @Override
  public @Nullable Object evaluate(Scope scope, BiConsumer<String, @Nullable Object> observer) {
    return step.run(new Frame(scope, observer));
  }

  @Override
  public String toString() {
    return source();
  }
}
