package dev.docket.internal.web.route;

import dev.docket.action.GetOrigins;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.web.http.Body;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Tells a bulk load which of its rows exist, and whether its own file created them. */
@RestController
final class OriginsRoute {
  private final Docket docket;

  OriginsRoute(Docket docket) {
    this.docket = docket;
  }

  @PostMapping("/origins")
  GetOrigins.Answer origins(Actor actor, @Body ObjectNode body) {
    return docket.call(GetOrigins.read(actor, body));
  }
}
