package com.example.host;

import dev.docket.api.Docket;
import dev.docket.decision.PolicyQuestion;
import dev.docket.port.PolicyAdapter;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Component;

/** A policy that reads through JPA. Injecting Docket must make no cycle. */
@Component
record Bans(EntityManager entities, Docket docket) implements PolicyAdapter {
  @Override
  public String binding() {
    return "bans@1";
  }

  @Override
  public boolean permits(PolicyQuestion question) {
    return entities.find(Ban.class, question.actor().id()) == null;
  }
}
