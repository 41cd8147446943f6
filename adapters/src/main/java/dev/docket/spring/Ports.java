package dev.docket.spring;

import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.identity.IdentityProvider;
import dev.docket.port.EffectAdapter;
import dev.docket.port.EvidenceStore;
import dev.docket.port.PolicyAdapter;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;

/** The types by which an application's beans become Docket's adapters. */
final class Ports {
  private static final List<Class<?>> TYPES =
      List.of(
          IdentityProvider.class,
          PolicyAdapter.class,
          EffectAdapter.class,
          EvidenceStore.class,
          GraphVerifier.class,
          WorkerRegistry.class);

  private Ports() {}

  static List<Object> adapters(BeanFactory beans) {
    return TYPES.stream()
        .<Object>flatMap(type -> beans.getBeanProvider(type).orderedStream())
        .distinct()
        .toList();
  }
}
