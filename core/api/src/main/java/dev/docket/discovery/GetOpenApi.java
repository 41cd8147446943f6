package dev.docket.discovery;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.value.Values;

/** Asks for the OpenAPI 3.1 document of the program in force. */
public record GetOpenApi(Actor actor) implements Query<Values> {}
