package dev.docket.blueprint;

import org.jspecify.annotations.Nullable;

/** What a generic client needs to show a field or an input. */
public record Presentation(String label, @Nullable String hint, @Nullable String format) {}
