package dev.docket.internal.log;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The stable name and revision of an event's JSON. Once released, a change to that JSON needs a new
 * revision and an {@link Upcaster}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface StoredAs {
  String value();

  int revision() default 1;

  /** The oldest format that may hold it, which the writer enforces. 0 is any. */
  int sinceFormat() default 0;
}
