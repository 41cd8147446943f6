package dev.docket.internal.blueprint.model;

import dev.docket.error.Problem;
import java.util.Map;

/** A module and its catalog of errors, by code. */
public record ModuleDeclaration(String name, String label, Map<String, Problem> errors) {}
