package dev.docket.delivery;

import dev.docket.port.Target;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The settings of effect targets, as under {@code docket.targets}. Without Spring, pass it to
 * {@code DocketSettings.with}.
 */
public final class Targets {
  private final Map<String, String> settings;

  /**
   * Keys are {@code name.setting}. The environment puts a dot wherever it has an underscore, so
   * either part may hold more. Of two spellings of one key, the first wins.
   */
  public Targets(Map<String, String> settings) {
    this.settings = new LinkedHashMap<>(settings);
  }

  /** Merges them. Where a key is repeated, the earlier value wins. */
  public static Targets merge(List<Targets> all) {
    Map<String, String> merged = new LinkedHashMap<>();
    all.forEach(targets -> targets.settings.forEach(merged::putIfAbsent));
    return new Targets(merged);
  }

  /** The keys that are set, each in one spelling, without their values. */
  public Set<String> keys() {
    return settings.keySet().stream().map(Target::fold).collect(Collectors.toSet());
  }

  /** A target that is not configured has no settings. */
  public Target named(String name) {
    Map<String, String> own = new HashMap<>();
    settings.forEach(
        (key, value) -> {
          for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
            if (Target.fold(key.substring(0, dot)).equals(Target.fold(name))) {
              own.putIfAbsent(Target.fold(key.substring(dot)), value);
            }
          }
        });
    return new Target(name, own);
  }
}
