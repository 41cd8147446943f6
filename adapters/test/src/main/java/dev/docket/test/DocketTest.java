package dev.docket.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test an empty Docket in memory, with a clock that only the test moves and effects that
 * never leave the process. A test takes the {@code Docket} and its {@link DocketFixture} as
 * parameters. Beside {@code @SpringBootTest} they are beans, which the application gets too.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(DocketExtension.class)
public @interface DocketTest {
  /**
   * The program's file or folder, maybe on the {@code classpath:}. With Spring it defaults to
   * {@code docket.blueprint}.
   */
  String value() default "";

  /** The clock's start. */
  String now() default "2030-01-01T12:00:00Z";

  /**
   * The policies, functions and other adapters that the program names and that are not beans. Each
   * needs a constructor with no parameter.
   */
  Class<?>[] adapters() default {};

  /**
   * Whether tests share one Docket, with its data and its clock, which spares Spring a new context
   * for each. Deliveries and replies are still each test's own.
   */
  boolean shared() default false;
}
