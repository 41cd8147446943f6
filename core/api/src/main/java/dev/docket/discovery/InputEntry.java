package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.value.AnyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One control of a form.
 *
 * @param of each item, if this is a list
 * @param fields if this is a row
 * @param nullable whether it takes null, which in an update clears the field
 * @param personal the ref that names whose personal value it is, or {@code id} for the instance
 *     itself
 * @param token what an error names when this input is at fault
 */
public record InputEntry(
    String name,
    String label,
    @JsonUnwrapped TypeEntry shape,
    @Nullable InputEntry of,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<InputEntry> fields,
    @Nullable String hint,
    @Nullable String format,
    boolean required,
    boolean nullable,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> personal,
    @JsonProperty("default") @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable AnyValue defaultValue,
    String token) {}
