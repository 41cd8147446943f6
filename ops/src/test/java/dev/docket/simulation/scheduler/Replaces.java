package dev.docket.simulation.scheduler;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks a static method that is called in place of the given class's method of the same name. It
 * takes any receiver first. On a thread that no scheduler runs, it calls the original.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface Replaces {
  Class<?> value();
}
