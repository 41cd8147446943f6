package dev.docket.blueprint;

import java.util.List;

/**
 * Fields whose values, taken together, no two instances of a tenant share. An absent value never
 * collides.
 */
public record UniqueKey(String token, List<String> fields, boolean caseInsensitive) {}
