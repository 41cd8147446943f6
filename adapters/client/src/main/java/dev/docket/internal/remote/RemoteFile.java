package dev.docket.internal.remote;

import dev.docket.file.FetchFile;
import dev.docket.file.FileContent;
import dev.docket.internal.json.Sha256;
import dev.docket.typed.FileInfo;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/** A file on the server. Each {@link #open} downloads it, and checks it against its digest. */
record RemoteFile(HttpTransport transport, HttpCall download, FileInfo info)
    implements FileContent {
  static RemoteFile fetch(
      HttpTransport transport, Endpoint endpoint, FetchFile fetch, Deadline deadline) {
    var describe = new Endpoint(endpoint.form(), endpoint.path() + "/info", null, false);
    FileInfo info =
        transport.send(
            describe.call(fetch, ""),
            deadline,
            response -> Responses.answer(response, deadline, FileInfo.class));
    return new RemoteFile(transport, endpoint.call(fetch, ""), info);
  }

  @Override
  public String name() {
    return info.name();
  }

  @Override
  public String mediaType() {
    return info.mediaType();
  }

  @Override
  public long bytes() {
    return info.bytes();
  }

  @Override
  public String sha256() {
    return info.sha256();
  }

  @Override
  public InputStream open() {
    Deadline deadline = transport.newDeadline();
    InputStream body =
        transport.send(download, deadline, response -> Responses.stream(response, deadline));
    return new TimedBody(body, () -> transport.newDeadline().leftNanos()) {
      private final MessageDigest digest = Sha256.start();
      private long left = info.bytes();
      private boolean verified;

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        if (count > 0) {
          digest.update(into, offset, count);
          left -= count;
        }
        if (!verified && (count < 0 || left <= 0)) {
          verified = HexFormat.of().formatHex(digest.digest()).equals(info.sha256());
        }
        if (left < 0 || (!verified && (count < 0 || left == 0))) {
          throw new IOException("The file has been replaced since it was fetched, or is damaged");
        }
        return count;
      }
    };
  }
}
