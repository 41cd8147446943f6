package dev.docket.internal.projection.query.sql;

import dev.docket.error.ErrorCode;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.query.check.SortKey;
import dev.docket.query.Aggregate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * Stops a query's long texts from exhausting the heap. H2 runs in this process, and holds a
 * statement's whole result before it returns the first row: the page, or every match if it has to
 * sort or group them.
 */
final class LongTextGuard {
  /** The total length of the texts that H2 may sort or group by in one query. */
  private static final long MAX_COMPARED_CHARACTERS = Runtime.getRuntime().maxMemory() / 32;

  /** Texts that can be no longer than this are left to H2's own limit on rows in memory. */
  private static final int MAX_UNMEASURED_LENGTH = 10_000;

  private LongTextGuard() {}

  /** The most characters that one row can have in these outputs. */
  static long width(List<OutputColumn> outputs) {
    return outputs.stream().mapToLong(LongTextGuard::width).sum();
  }

  /**
   * Refuses a query that would have H2 hold more text to sort or group by than the heap can spare.
   */
  static void requireComparable(SqlQuery statement) {
    CheckedQuery query = statement.query();
    List<OutputColumn> compared =
        query.grouped().isEmpty()
            ? query.keys().stream().map(SortKey::output).toList()
            : query.grouped().stream()
                .filter(output -> output.aggregate() != Aggregate.Kind.COUNT)
                .map(output -> OutputColumn.of(output.source()))
                .toList();
    List<OutputColumn> measured =
        compared.stream().filter(output -> width(output) > MAX_UNMEASURED_LENGTH).toList();
    if (measured.isEmpty()) {
      return;
    }
    LoweredQuery rows = statement.lowerRows(measured, Optional.empty());
    Field<Long> length = length(rows, measured);
    Long characters =
        statement
            .sql()
            .select(DSL.sum(length).cast(Long.class))
            .from(rows.from())
            .where(rows.where())
            .fetchSingle()
            .value1();
    if (characters != null && characters > MAX_COMPARED_CHARACTERS) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          "On H2 with this heap, a query may sort or group by %s characters in all, and '%s' holds more. Filter the rows, or choose another field."
              .formatted(MAX_COMPARED_CHARACTERS, measured.get(0).name()));
    }
  }

  private static int width(OutputColumn output) {
    return output.sqlType().maxLength();
  }

  /** The characters of a row's texts among these outputs. */
  static Field<Long> length(LoweredQuery rows, List<OutputColumn> outputs) {
    return length(outputs, outputs.stream().map(output -> rows.field(output).value()).toList());
  }

  /** The same, given each output's value. */
  static Field<Long> length(List<OutputColumn> outputs, List<? extends Field<?>> values) {
    return IntStream.range(0, outputs.size())
        .filter(i -> width(outputs.get(i)) > 0)
        .mapToObj(i -> DSL.field("coalesce(char_length({0}), 0)", Long.class, values.get(i)))
        .reduce(DSL.inline(0L), Field::plus);
  }
}
