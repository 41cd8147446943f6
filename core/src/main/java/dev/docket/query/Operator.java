package dev.docket.query;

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
}
