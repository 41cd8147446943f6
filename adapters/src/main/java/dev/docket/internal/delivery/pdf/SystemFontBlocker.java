package dev.docket.internal.delivery.pdf;

import org.apache.fontbox.FontBoxFont;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.pdmodel.font.CIDFontMapping;
import org.apache.pdfbox.pdmodel.font.FontMapper;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.font.FontMapping;
import org.apache.pdfbox.pdmodel.font.PDCIDSystemInfo;
import org.apache.pdfbox.pdmodel.font.PDFontDescriptor;

/**
 * The renderer always creates PDF's standard fonts, for which PDFBox would scan the machine's fonts
 * and write a cache to the home folder. PDFBox has one mapper for the whole JVM, so this answers
 * only for threads that are laying out, and leaves an application's own use alone.
 */
record SystemFontBlocker(FontMapper others) implements FontMapper {
  private static final ThreadLocal<Boolean> BLOCKED = ThreadLocal.withInitial(() -> false);

  static {
    FontMappers.set(new SystemFontBlocker(FontMappers.instance()));
  }

  static void blockForThisThread(boolean blocked) {
    BLOCKED.set(blocked);
  }

  @Override
  public FontMapping<FontBoxFont> getFontBoxFont(String name, PDFontDescriptor descriptor) {
    return BLOCKED.get() ? new FontMapping<>(null, false) : others.getFontBoxFont(name, descriptor);
  }

  @Override
  public FontMapping<TrueTypeFont> getTrueTypeFont(String name, PDFontDescriptor descriptor) {
    return others.getTrueTypeFont(name, descriptor);
  }

  @Override
  public CIDFontMapping getCIDFont(
      String name, PDFontDescriptor descriptor, PDCIDSystemInfo system) {
    return others.getCIDFont(name, descriptor, system);
  }
}
