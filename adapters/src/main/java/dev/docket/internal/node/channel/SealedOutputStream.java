package dev.docket.internal.node.channel;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Gathers bytes into records, each written as its length in two bytes and its ciphertext. */
final class SealedOutputStream extends OutputStream {
  private final OutputStream out;
  private final RecordCipher cipher;
  private final ByteBuffer plain = ByteBuffer.allocate(RecordCipher.MAX_PLAIN_BYTES);
  private final byte[] sealed =
      new byte[Short.BYTES + RecordCipher.MAX_PLAIN_BYTES + RecordCipher.TAG_BYTES];

  SealedOutputStream(OutputStream out, RecordCipher cipher) {
    this.out = out;
    this.cipher = cipher;
  }

  @Override
  public void write(int value) throws IOException {
    sealIfFull();
    plain.put((byte) value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      sealIfFull();
      int part = Math.min(length - done, plain.remaining());
      plain.put(bytes, offset + done, part);
      done += part;
    }
  }

  @Override
  public void flush() throws IOException {
    if (plain.position() > 0) {
      seal();
    }
    out.flush();
  }

  private void sealIfFull() throws IOException {
    if (!plain.hasRemaining()) {
      seal();
    }
  }

  private void seal() throws IOException {
    int length = cipher.next(plain.array(), plain.position(), sealed, Short.BYTES);
    plain.clear();
    ByteBuffer.wrap(sealed).putShort((short) length);
    out.write(sealed, 0, Short.BYTES + length);
  }
}
