package dev.docket.internal.delivery.pdf;

import com.openhtmltopdf.extend.FSCacheEx;
import com.openhtmltopdf.extend.FSCacheValue;
import com.openhtmltopdf.pdfboxout.PdfBoxRawPDFontMetrics;
import java.util.concurrent.Callable;

/**
 * Gives every font the line metrics of DejaVu Sans. The renderer would load each fallback font to
 * take its tallest glyph, and a line that then overhangs its page is drawn twice.
 */
final class LineMetrics implements FSCacheEx<String, FSCacheValue> {
  /** In thousandths of an em: ascent, descent, and the offset and thickness of two decorations. */
  private static final FSCacheValue METRICS =
      new PdfBoxRawPDFontMetrics(928, 236, -280, 50, 130, 50);

  @Override
  public FSCacheValue get(String font) {
    return METRICS;
  }

  @Override
  public FSCacheValue get(String font, Callable<? extends FSCacheValue> loader) {
    return METRICS;
  }

  @Override
  public void put(String font, FSCacheValue metrics) {}
}
