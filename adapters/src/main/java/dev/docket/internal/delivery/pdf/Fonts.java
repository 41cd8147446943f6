package dev.docket.internal.delivery.pdf;

import static java.util.Objects.requireNonNull;

import com.openhtmltopdf.pdfboxout.PdfBoxFontResolver;
import com.openhtmltopdf.pdfboxout.PdfBoxFontResolver.FontGroup;
import java.io.IOException;
import java.io.InputStream;
import java.lang.Character.UnicodeScript;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.pdfbox.pdmodel.PDDocument;

/** The fonts of one target: DejaVu, and any of its own. Safe to share between threads. */
public final class Fonts {
  private static final String DEJAVU = "/net/sf/jasperreports/fonts/dejavu/DejaVu";

  /** Their letters must be reordered or joined by a font's own rules, which layout ignores. */
  private static final Set<UnicodeScript> UNSHAPED =
      EnumSet.range(UnicodeScript.DEVANAGARI, UnicodeScript.SINHALA);

  static {
    UNSHAPED.addAll(
        List.of(
            UnicodeScript.SYRIAC,
            UnicodeScript.NKO,
            UnicodeScript.TIBETAN,
            UnicodeScript.MYANMAR,
            UnicodeScript.KHMER,
            UnicodeScript.MONGOLIAN));
  }

  private final List<FontFace> serif = bundled("Serif", "Italic");
  private final List<FontFace> monospace = bundled("SansMono", "Oblique");

  /** Tried in turn for each character that the chosen family lacks. */
  private final List<FontFace> fallback = bundled("Sans", "Oblique");

  /** Throws if a file cannot be read, or is not a TrueType font that may be embedded. */
  public Fonts(List<Path> files) throws IOException {
    for (Path file : files) {
      fallback.add(new FontFace(Files.readAllBytes(file)));
    }
  }

  private static List<FontFace> bundled(String family, String italic) throws IOException {
    List<FontFace> faces = new ArrayList<>();
    for (String face : List.of("", "-Bold", "-" + italic, "-Bold" + italic)) {
      try (InputStream file = Fonts.class.getResourceAsStream(DEJAVU + family + face + ".ttf")) {
        faces.add(new FontFace(requireNonNull(file).readAllBytes()));
      }
    }
    return faces;
  }

  /** Returns what gives the fonts back for the next document. */
  Runnable addTo(PdfBoxFontResolver resolver, PDDocument document) {
    List<Runnable> returns = new ArrayList<>();
    for (List<FontFace> faces : List.of(serif, monospace, fallback)) {
      for (FontFace face : faces) {
        // The first two names are the renderer's for CSS's serif and monospace.
        String family =
            serif.contains(face) ? "Serif" : monospace.contains(face) ? "Monospaced" : face.family;
        FontGroup group =
            fallback.contains(face) ? FontGroup.PRE_BUILT_IN_FALLBACK : FontGroup.MAIN;
        resolver.addFont(face.in(document, returns), family, face.weight, face.style, true, group);
      }
    }
    return () -> returns.forEach(Runnable::run);
  }

  /** Throws if any of the text would be printed wrongly, or not at all. */
  void checkPrintable(String text) {
    text.codePoints().distinct().filter(Fonts::isVisible).forEach(this::checkPrintable);
  }

  private void checkPrintable(int codePoint) {
    UnicodeScript script = UnicodeScript.of(codePoint);
    String name = script.name().toLowerCase(Locale.ROOT);
    if (UNSHAPED.contains(script)) {
      throw new UnprintableException(
          "SCRIPT_UNSUPPORTED",
          "The text has letters of the " + name + " script, which pdf@1 cannot shape.");
    }
    if (fallback.stream().noneMatch(face -> face.covers(codePoint))) {
      String what =
          Character.isLetter(codePoint) ? "a letter of the " + name + " script" : "a symbol";
      throw new UnprintableException(
          "FONT_MISSING",
          "The text has "
              + what
              + " that no font covers. Add one to the target's fonts, and retry.");
    }
  }

  private static boolean isVisible(int codePoint) {
    int type = Character.getType(codePoint);
    return type != Character.CONTROL
        && type != Character.FORMAT
        && !Character.isSpaceChar(codePoint);
  }
}
