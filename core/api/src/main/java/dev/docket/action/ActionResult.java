package dev.docket.action;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.value.Values;

/**
 * What one committed command of the request produced. The version is the instance's once the
 * command and its {@code then} are done. In a plan it is 0, and left out of the JSON, where the
 * caller cannot read it.
 */
public record ActionResult(
    String action,
    String id,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY) long version,
    Values output) {}
