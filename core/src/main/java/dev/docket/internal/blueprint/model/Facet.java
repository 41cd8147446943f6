package dev.docket.internal.blueprint.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A facet: the enum field that is its lifecycle, and the values given for a reusable facet's
 * parameters.
 */
public record Facet(
    String name,
    @Nullable String renamedFrom,
    @Nullable String lifecycle,
    Map<String, Object> params) {}
