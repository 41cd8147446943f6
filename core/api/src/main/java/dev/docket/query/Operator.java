package dev.docket.query;

import java.util.List;
import java.util.stream.Stream;

/** How a filter tests a field. */
public enum Operator {
  EQ("eq"),
  NE("ne"),
  LT("lt"),
  LTE("lte"),
  GT("gt"),
  GTE("gte"),
  IN("in"),
  CONTAINS("contains"),
  STARTS_WITH("startsWith"),
  IS_NULL("isNull");

  private final String wireName;

  Operator(String wireName) {
    this.wireName = wireName;
  }

  public String wireName() {
    return wireName;
  }

  /** The name of each operator, as a query's JSON has it. */
  public static List<String> wireNames() {
    return Stream.of(values()).map(Operator::wireName).toList();
  }
}
