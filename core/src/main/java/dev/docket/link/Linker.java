package dev.docket.link;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.source.ProgramSource;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Links programs against what is installed. Safe to share between threads. */
public final class Linker {
  private final Installed installed;

  public Linker(Installed installed) {
    this.installed = installed;
  }

  public Linking link(ProgramSource source) {
    return link(source, installed);
  }

  /**
   * Links {@link EffectiveBlueprint#source} again, whatever is installed now. The stored JSON must
   * have kept the order of its keys.
   */
  public static EffectiveBlueprint relink(JsonNode source) {
    return link(ProgramSource.ofJson(source), null).orElseThrow();
  }

  private static Linking link(ProgramSource source, @Nullable Installed installed) {
    throw new UnsupportedOperationException(
        "Linking is not built yet: " + source.faults() + installed);
  }
}
