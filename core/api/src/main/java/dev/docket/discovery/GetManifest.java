package dev.docket.discovery;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** Asks for the whole catalog of the program in force. */
public record GetManifest(Actor actor) implements Query<Manifest> {}
