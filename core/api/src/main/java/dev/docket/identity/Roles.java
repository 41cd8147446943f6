package dev.docket.identity;

/** The built-in roles. */
public final class Roles {
  public static final String ADMIN = "docket:admin";
  public static final String OPERATOR = "docket:operator";
  public static final String AUDITOR = "docket:auditor";
  public static final String SUBSCRIBER = "docket:subscriber";
  public static final String MONITOR = "docket:monitor";
  public static final String SYSTEM = "docket:system";

  /**
   * Held, with the id {@link #SYSTEM}, by the actor that repeats an erasure on a restored backup.
   */
  public static final String RESTORER = "docket.restorer";

  /** In a program's {@code roles}: any verified caller. */
  public static final String ANYONE = "*";

  private Roles() {}
}
