package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.value.AnyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type with the options that apply to it, under the names that a program gives them. */
public record TypeEntry(
    String type,
    @Nullable Integer minLength,
    @Nullable Integer maxLength,
    @Nullable String pattern,
    @Nullable Integer scale,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue min,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue max,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> choices,
    @Nullable String to,
    @Nullable Integer maxItems,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> mediaTypes,
    @Nullable Long maxBytes) {}
