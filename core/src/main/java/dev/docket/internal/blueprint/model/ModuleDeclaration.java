package dev.docket.internal.blueprint.model;

import dev.docket.error.Problem;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A module and its catalog of errors, by code. */
public record ModuleDeclaration(
    String name, String label, @Nullable String renamedFrom, Map<String, Problem> errors) {}
