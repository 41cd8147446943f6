package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.file.FileContent;
import dev.docket.internal.support.MediaTypes;
import dev.docket.internal.support.SafeFileName;
import jakarta.activation.DataHandler;
import jakarta.activation.DataSource;
import jakarta.mail.MessagingException;
import jakarta.mail.Part;
import jakarta.mail.internet.ContentDisposition;
import jakarta.mail.internet.ContentType;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.ParameterList;
import jakarta.mail.internet.ParseException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * A stored file as a part of a message, streamed as it is sent. A failure to read it is an {@link
 * UncheckedIOException}, which Jakarta Mail does not mistake for one of the connection.
 */
record MailAttachment(FileContent file) implements DataSource {
  /** Headers that are set here keep the library from reading the file to choose them. */
  MimeBodyPart toPart() throws MessagingException {
    var parameters = new ParameterList();
    parameters.set("filename", getName(), UTF_8.name());
    var part = new MimeBodyPart();
    part.setDataHandler(new DataHandler(this));
    part.setHeader("Content-Type", getContentType());
    part.setHeader("Content-Transfer-Encoding", "base64");
    part.setHeader(
        "Content-Disposition", new ContentDisposition(Part.ATTACHMENT, parameters).toString());
    return part;
  }

  /**
   * MIME forbids base64 for composite types, and a receiver would parse them as the mail's own. The
   * uploader wrote the parameters, of which {@code name} would compete with the file's.
   */
  @Override
  public String getContentType() {
    String essence = MediaTypes.essence(file.mediaType());
    if (essence.matches("(multipart|message)/.*")) {
      return "application/octet-stream";
    }
    try {
      var type = new ContentType(file.mediaType());
      Optional.ofNullable(type.getParameterList()).ifPresent(given -> given.remove("name"));
      return type.toString();
    } catch (ParseException malformed) {
      return essence;
    }
  }

  @Override
  public String getName() {
    return SafeFileName.of(file.name());
  }

  @Override
  public InputStream getInputStream() {
    try {
      return new FilterInputStream(file.open()) {
        @Override
        public int read(byte[] buffer, int offset, int length) {
          try {
            return super.read(buffer, offset, length);
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        }
      };
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    throw new IOException("An attachment is read-only");
  }
}
