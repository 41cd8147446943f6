package dev.docket.internal.support;

import dev.docket.link.Installed;
import dev.docket.port.EffectAdapter;
import dev.docket.port.FunctionAdapter;
import dev.docket.port.PolicyAdapter;
import dev.docket.port.WebhookVerifier;
import java.util.List;

/** Says what programs may bind, where no runtime is at hand to ask. */
public final class InstalledAdapters {
  private InstalledAdapters() {}

  /** The built-in adapters and these, each found by its type. */
  public static Installed with(List<Object> adapters) {
    Installed installed = Installed.BUILT_IN;
    for (Object adapter : adapters) {
      if (adapter instanceof PolicyAdapter policy) {
        installed = installed.withPolicy(policy.binding());
      }
      if (adapter instanceof FunctionAdapter function) {
        installed = installed.withFunction(function.binding());
      }
      if (adapter instanceof WebhookVerifier verifier) {
        installed = installed.withVerifier(verifier.name());
      }
      if (adapter instanceof EffectAdapter effect) {
        installed = installed.withEffect(effect.name(), effect.declaration());
      }
    }
    return installed;
  }
}
