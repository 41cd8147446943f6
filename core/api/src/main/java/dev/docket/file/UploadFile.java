package dev.docket.file;

import dev.docket.api.Command;
import dev.docket.identity.Actor;
import java.io.InputStream;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Stores a file, so that the same actor can send it as the value of an input. The calling thread
 * reads the content to its end, and does not close it.
 *
 * @param key makes a repeat of this upload give the same handle, so that a request which holds the
 *     handle can be repeated under its idempotency key
 */
public record UploadFile(
    Actor actor, String name, String mediaType, InputStream content, @Nullable String key)
    implements Command<UploadFile.Upload> {
  public UploadFile(Actor actor, String name, String mediaType, InputStream content) {
    this(actor, name, mediaType, content, null);
  }

  /**
   * A stored file.
   *
   * @param file the handle, which can be sent any number of times until {@code expiresAt}
   */
  public record Upload(
      String file, String name, String mediaType, long bytes, String sha256, Instant expiresAt) {}
}
