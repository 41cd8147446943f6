package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.function.ParameterKind.DATE;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.INTEGER;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.LIST;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Functions of the days that are neither holidays nor in the weekend. Each day passed costs a step.
 */
final class BusinessDayFunctions {
  private static final List<Long> SATURDAY_AND_SUNDAY = List.of(6L, 7L);

  private BusinessDayFunctions() {}

  private record Calendar(Set<Object> holidays, Set<Object> weekend, StepBudget budget) {
    boolean isOpen(LocalDate day) {
      budget.spend(1);
      return !weekend.contains((long) day.getDayOfWeek().getValue()) && !holidays.contains(day);
    }
  }

  static void addTo(FunctionLibrary library) {
    add(library, "isBusinessDay", Scalar.BOOLEAN, (in, days) -> days.isOpen(in.date(0)), DATE);
    add(library, "addBusinessDays", Scalar.DATE, BusinessDayFunctions::plus, DATE, INTEGER);
    add(library, "businessDaysUntil", Scalar.INTEGER, BusinessDayFunctions::until, DATE, DATE);
  }

  /** Adds a function that may also take a list of holidays, and after that the weekend's days. */
  private static void add(
      FunctionLibrary library,
      String name,
      ValueType result,
      BiFunction<CallArguments, Calendar, Object> body,
      ParameterKind... own) {
    int first = own.length;
    Overload.ResultType typing =
        (given, types) ->
            holds(given, first, Scalar.DATE, types)
                    && holds(given, first + 1, Scalar.INTEGER, types)
                ? result
                : null;
    for (int count = first; count <= first + 2; count++) {
      ParameterKind[] parameters = Arrays.copyOf(own, count);
      Arrays.fill(parameters, first, count, LIST);
      library.addGeneric(name, typing, in -> body.apply(in, calendar(in, first)), parameters);
    }
  }

  private static boolean holds(
      List<ValueType> given, int index, ValueType element, TypeRules types) {
    return index >= given.size() || types.fits(ListFunctions.element(given.get(index)), element);
  }

  private static Calendar calendar(CallArguments in, int first) {
    Set<Object> holidays = new HashSet<>();
    for (Object day : in.count() > first ? in.list(first) : List.of()) {
      if (!(ValueLimits.charge(day, in.budget()) instanceof LocalDate date)) {
        throw new ExpressionFailure("a holiday must be a date");
      }
      holidays.add(date);
    }
    Set<Object> weekend = new HashSet<>();
    for (Object day : in.count() > first + 1 ? in.list(first + 1) : SATURDAY_AND_SUNDAY) {
      in.budget().spend(1);
      if (!(ValueLimits.normalizeNumber(day) instanceof Long number) || number < 1 || number > 7) {
        throw new ExpressionFailure("a weekend's days are numbers from 1 (Monday) to 7");
      }
      weekend.add(number);
    }
    if (weekend.size() == 7) {
      throw new ExpressionFailure("a weekend cannot be the whole week");
    }
    return new Calendar(holidays, weekend, in.budget());
  }

  private static LocalDate plus(CallArguments in, Calendar days) {
    LocalDate day = in.date(0);
    int step = Long.signum(in.integer(1));
    for (long left = in.integer(1); left != 0; left -= days.isOpen(day) ? step : 0) {
      day = TimeFunctions.bounded(day.plusDays(step));
    }
    return day;
  }

  private static long until(CallArguments in, Calendar days) {
    int step = Integer.signum(in.date(1).compareTo(in.date(0)));
    long count = 0;
    for (LocalDate day = in.date(0);
        !day.equals(in.date(1));
        count += days.isOpen(day) ? step : 0) {
      day = day.plusDays(step);
    }
    return count;
  }
}
