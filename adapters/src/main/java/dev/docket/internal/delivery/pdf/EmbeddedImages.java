package dev.docket.internal.delivery.pdf;

import com.openhtmltopdf.outputdevice.helper.ExternalResourceType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/**
 * Admits the only resources that a document may load: images in {@code data:} addresses. A small
 * file can decode to a huge picture, so their pixels are counted first.
 */
final class EmbeddedImages {
  static final long MAX_PIXELS = 8_000_000;
  private static final Pattern START = Pattern.compile("data:image/(png|jpeg|gif);base64,");

  private final Set<String> admitted = new HashSet<>();
  private long pixels;

  boolean admit(String address, ExternalResourceType type) {
    if (type != ExternalResourceType.IMAGE_RASTER || !START.matcher(address).lookingAt()) {
      return false;
    }
    if (admitted.add(address)) {
      pixels += pixels(address.substring(address.indexOf(',') + 1));
    }
    if (pixels > MAX_PIXELS) {
      throw UnprintableException.tooLarge(MAX_PIXELS + " pixels in its images");
    }
    return true;
  }

  private static long pixels(String base64) {
    try (var in =
        new MemoryCacheImageInputStream(
            new ByteArrayInputStream(Base64.getMimeDecoder().decode(base64)))) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        throw unreadable();
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in);
        return (long) reader.getWidth(0) * reader.getHeight(0);
      } finally {
        reader.dispose();
      }
    } catch (IOException | IllegalArgumentException malformed) {
      throw unreadable();
    }
  }

  private static UnprintableException unreadable() {
    return new UnprintableException(
        "IMAGE_UNREADABLE", "An image is not a PNG, JPEG or GIF in base64.");
  }
}
