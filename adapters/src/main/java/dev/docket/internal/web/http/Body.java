package dev.docket.internal.web.http;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the parameter that receives the request's body, whatever its {@code Content-Type}. A {@code
 * JsonNode} or {@code ObjectNode} parameter gets it parsed, with an empty body as <code>{}</code>.
 * A {@code byte[]} gets it as sent.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
public @interface Body {
  /** The limit of routes that carry evidence or a program. */
  int LARGE_BYTES = 16 << 20;

  int maxBytes() default 1 << 20;
}
