package dev.docket.action;

import dev.docket.json.ExactJson;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one committed command of the request produced. The version is the instance's once the
 * command and its {@code then} are done.
 */
public record ActionResult(String action, String id, long version, @ExactJson ObjectNode output) {}
