package dev.docket.file;

import java.io.IOException;
import java.io.InputStream;

/** A stored file. Nothing of its content is read before {@link #open}. */
public interface FileContent {
  /** Its uploader chose it, so it is not safe to use as a path. */
  String name();

  String mediaType();

  long bytes();

  String sha256();

  /**
   * Streams the content from its start. If the stored bytes are missing or altered, a read throws
   * before it gives the last of them.
   */
  InputStream open() throws IOException;
}
