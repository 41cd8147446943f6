package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum whose constants the protocol spells in lower case. */
public interface Spelled {
  String name();

  @JsonValue
  default String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
