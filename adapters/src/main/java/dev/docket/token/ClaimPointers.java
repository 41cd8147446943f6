package dev.docket.token;

import dev.docket.error.StartupException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a token holds each part of the actor, and its audience, as JSON Pointers (RFC 6901). */
public record ClaimPointers(
    String subject, String roles, String tenant, String attrs, String audience) {
  private static final Pattern POINTER = Pattern.compile("/([^~]|~[01])+");

  public static final ClaimPointers DEFAULT = new ClaimPointers(null, null, null, null, null);

  /** Null stands for the default. Throws {@link StartupException} if a pointer is malformed. */
  public ClaimPointers(
      @Nullable String subject,
      @Nullable String roles,
      @Nullable String tenant,
      @Nullable String attrs,
      @Nullable String audience) {
    this.subject = pointer("subject", subject, "/sub");
    this.roles = pointer("roles", roles, "/roles");
    this.tenant = pointer("tenant", tenant, "/tenant");
    this.attrs = pointer("attrs", attrs, "/attrs");
    this.audience = pointer("audience", audience, "/aud");
  }

  private static String pointer(String setting, @Nullable String given, String standard) {
    if (given == null) {
      return standard;
    }
    String pointer = given.strip();
    if (!POINTER.matcher(pointer).matches() || pointer.contains("//")) {
      throw new StartupException(
          ("docket.jwt.claims.%s is '%s', but must be a JSON Pointer such as /realm_access/roles."
                  + " Within a claim's name, write ~1 for / and ~0 for ~.")
              .formatted(setting, given));
    }
    return pointer;
  }
}
