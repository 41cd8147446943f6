package dev.docket.internal.cli.csv;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How numbers and dates are written, as far as that is known.
 *
 * @param yearsFrom the first of the hundred years that two digits can mean
 * @param zone of times that have no offset
 */
public record CellConventions(
    NumberParser.@Nullable DecimalMark mark,
    DateParser.@Nullable Order order,
    @Nullable Integer yearsFrom,
    @Nullable ZoneId zone) {}
