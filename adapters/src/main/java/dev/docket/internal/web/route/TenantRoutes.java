package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.maintenance.ListTenants;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An administrator's routes for tenants. */
@RestController
record TenantRoutes(Docket docket) {

  @GetMapping("/admin/tenants")
  ListTenants.Answer list(Actor actor) {
    return docket.call(new ListTenants(actor));
  }
}
