package dev.docket.action;

import dev.docket.api.Command;
import dev.docket.identity.Actor;

/** Decides a request and records the outcome. A refusal is a record too. */
public record ExecuteActions(Actor actor, ActionRequest request) implements Command<ActionRecord> {}
