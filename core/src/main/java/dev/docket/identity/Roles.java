package dev.docket.identity;

/** The built-in roles. */
public final class Roles {
  public static final String ADMIN = "docket:admin";
  public static final String OPERATOR = "docket:operator";
  public static final String AUDITOR = "docket:auditor";
  public static final String MONITOR = "docket:monitor";
  public static final String SYSTEM = "docket:system";

  /** In a program's {@code roles}: any verified caller. */
  public static final String ANYONE = "*";

  private Roles() {}
}
