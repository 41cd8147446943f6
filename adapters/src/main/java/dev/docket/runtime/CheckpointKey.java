package dev.docket.runtime;

import dev.docket.internal.assembly.CheckpointKeyFile;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The Ed25519 keys that sign checkpoints, from a PEM file that holds both. Without Spring, pass it
 * to {@link DocketSettings#with}.
 */
public final class CheckpointKey {

  private final Supplier<KeyPair> keys;
  private @Nullable KeyPair pair;

  private CheckpointKey(Supplier<KeyPair> keys) {
    this.keys = keys;
  }

  /** A configured file is read now. Otherwise the data folder's is made on first use. */
  public static CheckpointKey of(Path data, @Nullable String configured) {
    if (configured == null) {
      return new CheckpointKey(() -> CheckpointKeyFile.inFolder(data));
    }
    KeyPair pair = CheckpointKeyFile.read(Path.of(configured));
    return new CheckpointKey(() -> pair);
  }

  public synchronized KeyPair keyPair() {
    if (pair == null) {
      pair = keys.get();
    }
    return pair;
  }
}
