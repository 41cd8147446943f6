package dev.docket.internal.store.file;

import dev.docket.file.FileContent;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.json.Sha256;
import dev.docket.port.EvidenceStore;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/** A file value with its bytes, which are checked against its digest as they are read. */
final class StoredFile implements FileContent {
  private final EvidenceStore evidence;
  private final String tenant;
  private final FileValue value;

  StoredFile(EvidenceStore evidence, String tenant, FileValue value) {
    this.evidence = evidence;
    this.tenant = tenant;
    this.value = value;
  }

  @Override
  public String name() {
    return value.name();
  }

  @Override
  public String mediaType() {
    return value.mediaType();
  }

  @Override
  public long bytes() {
    return value.bytes();
  }

  @Override
  public String sha256() {
    return value.sha256();
  }

  @Override
  public InputStream open() throws IOException {
    return new CheckedStream(evidence.openFile(tenant, sha256()).orElseThrow(this::damaged));
  }

  private IOException damaged() {
    return new IOException("The file " + sha256() + " is missing or has been altered");
  }

  private final class CheckedStream extends InputStream {
    private final InputStream in;
    private final MessageDigest digest = Sha256.start();
    private long left = bytes();

    CheckedStream(InputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (length == 0 || left == 0) {
        return length == 0 ? 0 : -1;
      }
      int count = in.read(into, offset, (int) Math.min(length, left));
      if (count < 0) {
        throw damaged();
      }
      digest.update(into, offset, count);
      if (count == left && !HexFormat.of().formatHex(digest.digest()).equals(sha256())) {
        throw damaged();
      }
      left -= count;
      return count;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
