package dev.docket.internal.cli.generate;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import dev.docket.typed.Patch;

/**
 * One value of a generated record.
 *
 * @param name as the program spells it
 * @param description plain text, for its Javadoc
 */
record RecordMember(String name, JavaType type, Presence presence, String description) {
  enum Presence {
    REQUIRED,
    OPTIONAL,
    /** A {@link Patch} that may be omitted. */
    OMISSIBLE,
    /** A {@link Patch} that may also be cleared. */
    CLEARABLE
  }

  TypeName declaredType() {
    return switch (presence) {
      case REQUIRED -> givenType();
      case OPTIONAL -> JavaType.nullable(type.name());
      case OMISSIBLE, CLEARABLE -> JavaType.generic(Patch.class, type.name());
    };
  }

  /** Its type where it cannot be null. */
  TypeName givenType() {
    return type.name().isBoxedPrimitive() ? type.name().unbox() : type.name();
  }

  /** Reads it from a variable named {@code values}. */
  CodeBlock read() {
    String method =
        switch (presence) {
          case REQUIRED -> "required";
          case OPTIONAL -> "optional";
          case OMISSIBLE, CLEARABLE -> "patch";
        };
    return CodeBlock.of("$L.$L(values, $S)", type.reader(), method, name);
  }
}
