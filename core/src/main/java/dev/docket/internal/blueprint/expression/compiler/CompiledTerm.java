package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.DeclaredType;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A type-checked expression or part of one, ready to run. */
record CompiledTerm(
    ValueType type,
    Evaluator evaluator,
    Span span,
    ReadPaths reads,
    Form form,
    List<CompiledTerm> operands,
    @Nullable String name)
    implements ExpressionTree {
  /** Computes a term's value. */
  interface Evaluator {
    @Nullable Object run(EvaluationFrame frame);

    default Evaluator unobserved() {
      return this instanceof Observed observed ? observed.inner() : this;
    }
  }

  /** The evaluator of a literal, whose value is known at compile time. */
  record Constant(@Nullable Object value) implements Evaluator {
    @Override
    public @Nullable Object run(EvaluationFrame frame) {
      return value;
    }
  }

  private record Observed(String text, Evaluator inner) implements Evaluator {
    @Override
    public @Nullable Object run(EvaluationFrame frame) {
      Object value = inner.run(frame);
      frame.observe(text, value);
      return value;
    }
  }

  static CompiledTerm literal(ValueType type, @Nullable Object value, Span span) {
    return new CompiledTerm(
        type, new Constant(value), span, ReadPaths.NONE, Form.LITERAL, List.of(), null);
  }

  /**
   * Creates a term that reads what its operands read, and whose value may come from any of them.
   */
  static CompiledTerm of(
      ValueType type, Evaluator evaluator, Span span, Form form, List<CompiledTerm> operands) {
    return new CompiledTerm(
        type, evaluator, span, ReadPaths.of(operands).as(type), form, operands, null);
  }

  /**
   * A copy that passes its value to the observer. A literal, or a term that reads a macro's
   * variable, is returned unchanged.
   */
  CompiledTerm observed() {
    return reads.locals() != 0 || evaluator instanceof Observed || isLiteral()
        ? this
        : new CompiledTerm(
            type, new Observed(span.text(), evaluator), span, reads, form, operands, name);
  }

  CompiledTerm withReads(ReadPaths other) {
    return new CompiledTerm(type, evaluator, span, other.as(type), form, operands, name);
  }

  CompiledTerm withSpan(Span other) {
    return new CompiledTerm(type, evaluator, other, reads, form, operands, name);
  }

  CompiledTerm withName(String other) {
    return new CompiledTerm(type, evaluator, span, reads, form, operands, other);
  }

  @Override
  public int offset() {
    return span.start();
  }

  @Override
  public @Nullable Object constant() {
    return evaluator instanceof Constant constant ? constant.value() : null;
  }

  @Override
  public @Nullable DeclaredFunction function() {
    return form == Form.CALL ? call().function() : null;
  }

  @Override
  public List<CompiledTerm> inlined(BiPredicate<ExpressionTree, DeclaredType> conforms) {
    return call().inliner().inline(conforms);
  }

  private CallEvaluator call() {
    return (CallEvaluator) evaluator.unobserved();
  }

  private boolean isLiteral() {
    return form == Form.LITERAL
        || (form == Form.LIST && operands.stream().allMatch(CompiledTerm::isLiteral));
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
  public @Nullable Object evaluate(EvaluationScope scope) {
    return evaluator.run(new EvaluationFrame(scope, null));
  }

  @Override
  public @Nullable Object evaluate(
      EvaluationScope scope, BiConsumer<String, @Nullable Object> observer) {
    return evaluator.run(new EvaluationFrame(scope, observer));
  }

  @Override
  public String toString() {
    return source();
  }
}
