package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.transport.protocol.DeploymentMethods;
import dev.docket.internal.web.http.Body;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Serves the JSON-RPC methods that plan, apply and list deployments. */
@RestController
record DeploymentRoute(Docket docket) {

  @PostMapping("/deployment")
  ObjectNode call(
      Actor actor, @Body(maxBytes = Body.LARGE_BYTES) byte[] message, HttpServletRequest http) {
    actor.require(Roles.ADMIN, Roles.AUDITOR);
    return RpcExchange.answer(
        docket, http, target -> new DeploymentMethods(target).answer(actor, message));
  }
}
