package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a generic client needs to show one column of an answer.
 *
 * @param choices empty unless it is an enum
 * @param to the entity that a ref names
 * @param scale a decimal's places
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record QueryField(
    String name,
    String label,
    String type,
    @Nullable String hint,
    @Nullable String format,
    List<String> choices,
    @Nullable String to,
    @Nullable Integer scale) {}
