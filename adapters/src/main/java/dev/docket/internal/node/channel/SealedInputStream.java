package dev.docket.internal.node.channel;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * Reads what a {@link SealedOutputStream} wrote. It gives no byte of a record that is not
 * authentic, and it ends only with an exception.
 */
final class SealedInputStream extends InputStream {
  private final DataInputStream in;
  private final RecordCipher cipher;
  private final byte[] sealed = new byte[RecordCipher.MAX_PLAIN_BYTES + RecordCipher.TAG_BYTES];
  private final ByteBuffer plain = ByteBuffer.allocate(sealed.length).limit(0);

  SealedInputStream(InputStream in, RecordCipher cipher) {
    this.in = new DataInputStream(new BufferedInputStream(in, 2 * sealed.length));
    this.cipher = cipher;
  }

  @Override
  public int read() throws IOException {
    openIfEmpty();
    return Byte.toUnsignedInt(plain.get());
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    openIfEmpty();
    int part = Math.min(length, plain.remaining());
    plain.get(bytes, offset, part);
    return part;
  }

  @Override
  public int available() {
    return plain.remaining();
  }

  private void openIfEmpty() throws IOException {
    if (!plain.hasRemaining()) {
      int length = in.readUnsignedShort();
      if (length <= RecordCipher.TAG_BYTES || length > sealed.length) {
        throw new ProtocolException("A record cannot have " + length + " bytes");
      }
      in.readFully(sealed, 0, length);
      int opened = cipher.next(sealed, length, plain.array(), 0);
      plain.clear().limit(opened);
    }
  }
}
