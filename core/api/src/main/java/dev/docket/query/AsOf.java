package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.time.Instant;

/** A moment in the log. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NONE)
public sealed interface AsOf {
  record Position(long position) implements AsOf {}

  record Time(Instant time) implements AsOf {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static AsOf from(Values wire) {
    return QueryReader.asOf(new QueryJsonNode("asOf", Json.tree(wire)));
  }

  @JsonValue
  default Values toValues() {
    return this instanceof Time moment
        ? Values.EMPTY.with("time", moment.time())
        : Values.EMPTY.with("position", ((Position) this).position());
  }
}
