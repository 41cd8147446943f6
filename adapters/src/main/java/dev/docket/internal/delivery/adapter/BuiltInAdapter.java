package dev.docket.internal.delivery.adapter;

import static java.util.Objects.requireNonNull;

import dev.docket.link.Installed;
import dev.docket.port.EffectAdapter;

/**
 * An adapter that comes with Docket. The linker knows its declaration without an instance of it.
 */
interface BuiltInAdapter extends EffectAdapter {
  @Override
  default Installed.EffectAdapter declaration() {
    return requireNonNull(Installed.BUILT_IN.effects().get(name()));
  }
}
