package dev.docket.port;

import dev.docket.file.FileContent;
import java.io.InputStream;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The files that one effect may read and store. */
public interface DeliveryFiles {
  /** For a delivery that is made outside Docket, as in an adapter's test. */
  DeliveryFiles NONE =
      new DeliveryFiles() {
        @Override
        public Optional<FileContent> find(JsonNode value) {
          return Optional.empty();
        }

        @Override
        public String store(String name, String mediaType, InputStream content) {
          throw new UnsupportedOperationException("This delivery has no file store");
        }
      };

  /**
   * The file that a part of the payload stands for. Empty for any other value, even one that an
   * expression has built to look like a file.
   */
  Optional<FileContent> find(JsonNode value);

  /**
   * Stores a file, and gives a handle to put in the result. This effect's {@code onSuccess} can
   * send it as the value of a file input, for as long as that can be retried. Throws {@link
   * dev.docket.error.RefusedException}, whose problem says whether to try again.
   */
  String store(String name, String mediaType, InputStream content);
}
