package dev.docket.internal.remote;

import dev.docket.error.RefusedException;
import dev.docket.file.UploadFile;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams a file to the server. Its content can be read only once, so then there is no retry. */
final class RemoteUpload extends FilterInputStream {
  private final Deadline deadline;
  private volatile boolean started;
  private volatile @Nullable IOException unreadable;

  private RemoteUpload(InputStream content, Deadline deadline) {
    super(content);
    this.deadline = deadline;
  }

  static UploadFile.Upload send(
      HttpTransport transport, Endpoint endpoint, UploadFile upload, Deadline deadline) {
    var content = new RemoteUpload(upload.content(), deadline);
    Map<String, String> headers = new HashMap<>();
    headers.put("Content-Type", Endpoint.headerValue("The media type", upload.mediaType().strip()));
    if (upload.key() != null) {
      headers.put(Endpoint.KEY_HEADER, Endpoint.headerValue("An upload's key", upload.key()));
    }
    var call =
        new HttpCall(
            upload.actor(),
            "POST",
            endpoint.path() + "?name=" + Endpoint.encode(upload.name()),
            headers,
            BodyPublishers.ofInputStream(() -> content),
            true,
            () -> !content.started,
            null);
    try {
      return transport.send(
          call,
          deadline,
          response -> Responses.answer(response, deadline, UploadFile.Upload.class));
    } catch (RefusedException refused) {
      IOException cause = content.unreadable;
      throw cause == null ? refused : new UncheckedIOException(cause);
    }
  }

  /** The failure is unchecked, so that the JDK aborts the body and cannot take it for the end. */
  @Override
  public int read(byte[] into, int offset, int length) {
    started = true;
    try {
      int count = in.read(into, offset, length);
      deadline.renew();
      return count;
    } catch (IOException failure) {
      unreadable = failure;
      throw new UncheckedIOException(failure);
    }
  }

  /** The content stays its caller's to close. */
  @Override
  public void close() {}
}
