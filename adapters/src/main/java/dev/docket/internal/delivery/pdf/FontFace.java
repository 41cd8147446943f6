package dev.docket.internal.delivery.pdf;

import static java.util.Objects.requireNonNullElse;

import com.openhtmltopdf.css.constants.IdentValue;
import com.openhtmltopdf.pdfboxout.PDFontSupplier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.fontbox.ttf.CmapLookup;
import org.apache.fontbox.ttf.HeaderTable;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;

/** One TrueType file. A parsed font is not thread-safe, so each document borrows its own. */
final class FontFace {
  final String family;
  final int weight;
  final IdentValue style;
  private final byte[] file;
  private final CmapLookup glyphs;

  /** Parsing takes a quarter of a short document's time. The collector may take them back. */
  private final Deque<SoftReference<TrueTypeFont>> idle = new ConcurrentLinkedDeque<>();

  /** Throws if the file is not TrueType, or its licence forbids embedding. */
  FontFace(byte[] file) throws IOException {
    this.file = file;
    try (TrueTypeFont font = parse();
        var trial = new PDDocument()) {
      PDType0Font.load(trial, font, true);
      int macStyle = font.getHeader().getMacStyle();
      family = requireNonNullElse(font.getNaming().getFontFamily(), font.getName());
      weight = (macStyle & HeaderTable.MAC_STYLE_BOLD) == 0 ? 400 : 700;
      style =
          (macStyle & HeaderTable.MAC_STYLE_ITALIC) == 0 ? IdentValue.NORMAL : IdentValue.ITALIC;
      glyphs = font.getUnicodeCmapLookup();
    }
  }

  boolean covers(int codePoint) {
    return glyphs.getGlyphId(codePoint) != 0;
  }

  /**
   * Embeds the glyphs that the document uses, if it uses any.
   *
   * @param returns gets what gives the font back, once the document is finished
   */
  PDFontSupplier in(PDDocument document, List<Runnable> returns) {
    return new PDFontSupplier(null) {
      @Override
      public PDFont supply() {
        try {
          TrueTypeFont font = borrow();
          returns.add(() -> idle.push(new SoftReference<>(font)));
          return PDType0Font.load(document, font, true);
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
      }
    };
  }

  private TrueTypeFont borrow() throws IOException {
    SoftReference<TrueTypeFont> kept = idle.poll();
    TrueTypeFont font = kept == null ? null : kept.get();
    return font == null ? parse() : font;
  }

  private TrueTypeFont parse() throws IOException {
    TrueTypeFont font = new TTFParser().parse(new RandomAccessReadBuffer(file));
    font.setEnableGsub(false); // Layout measures text without ligatures.
    return font;
  }
}
