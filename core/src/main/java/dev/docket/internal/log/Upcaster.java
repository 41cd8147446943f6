package dev.docket.internal.log;

import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts an event's JSON from one revision to the next as it is read. The stored bytes, which the
 * hash chain covers, never change.
 *
 * @param type the event's stored name
 * @param revision the revision that it converts from
 * @param toNextRevision may change its argument. It must depend on nothing else
 */
public record Upcaster(String type, int revision, UnaryOperator<ObjectNode> toNextRevision) {}
