package dev.docket.internal.delivery.pdf;

import com.openhtmltopdf.bidi.support.ICUBidiReorderer;
import com.openhtmltopdf.bidi.support.ICUBidiSplitter;
import com.openhtmltopdf.outputdevice.helper.ExternalResourceControlPriority;
import com.openhtmltopdf.pdfboxout.PdfBoxRenderer;
import com.openhtmltopdf.pdfboxout.PdfRendererBuilder;
import com.openhtmltopdf.util.XRLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.jsoup.Jsoup;
import org.jsoup.helper.W3CDom;
import org.jsoup.nodes.Document;

/** Turns HTML into a PDF. An HTML parser reads it, so no XML entity or DTD is ever resolved. */
public final class PdfRenderer {
  static final int MAX_ELEMENTS = 20_000;
  static final int MAX_PAGES = 500;
  private static final int CHARACTERS_PER_ELEMENT = 50;
  private static final int MAX_DEPTH = 100;

  private static final String DEFAULT_STYLE =
      """
      @page {size: A4; margin: 2cm}
      html {font: 10pt/1.4 sans-serif}
      body {margin: 0}
      table {-fs-table-paginate: paginate; border-spacing: 0}
      td, th {padding: 2pt 4pt}
      tr, thead, tfoot {page-break-inside: avoid}
      pre {white-space: pre-wrap}
      """;

  /** Layout holds a whole document in memory, so those under way share one limit. */
  private static final Semaphore ELEMENTS = new Semaphore(MAX_ELEMENTS, true);

  /** What any document holds, mostly fonts, counted in elements. */
  private static final int OVERHEAD = 4_000;

  static {
    XRLog.setLoggingEnabled(false); // It would print users' text, past the log's own escaping.
  }

  private PdfRenderer() {}

  /** Throws {@link UnprintableException} rather than give a document that is wrong. */
  public static byte[] render(String html, Fonts fonts) throws IOException, InterruptedException {
    Document document = Jsoup.parse(html);
    String text = document.body().text();
    int size = Math.min(MAX_ELEMENTS, OVERHEAD + size(document, text));
    fonts.checkPrintable(text + document.data());
    document.head().prependElement("style").appendText(DEFAULT_STYLE);
    ELEMENTS.acquire(size);
    SystemFontBlocker.blockForThisThread(true);
    try {
      return layOut(document, fonts);
    } finally {
      SystemFontBlocker.blockForThisThread(false);
      ELEMENTS.release(size);
    }
  }

  private static int size(Document document, String text) {
    document.traverse(
        (node, depth) -> {
          if (depth > MAX_DEPTH) {
            throw UnprintableException.tooLarge(MAX_DEPTH + " levels of HTML");
          }
        });
    long count = document.stream().count() + text.length() / CHARACTERS_PER_ELEMENT;
    if (count > MAX_ELEMENTS) {
      throw UnprintableException.tooLarge(
          MAX_ELEMENTS
              + " HTML elements, counting one for each "
              + CHARACTERS_PER_ELEMENT
              + " characters");
    }
    return (int) count;
  }

  private static byte[] layOut(Document html, Fonts fonts) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var images = new EmbeddedImages();
    var builder =
        new PdfRendererBuilder()
            .withW3cDocument(new W3CDom().fromJsoup(html), null)
            .useExternalResourceAccessControl(
                images::admit, ExternalResourceControlPriority.RUN_BEFORE_RESOLVING_URI)
            .useCacheStore(PdfRendererBuilder.CacheStore.PDF_FONT_METRICS, new LineMetrics())
            .useUnicodeBidiSplitter(new ICUBidiSplitter.ICUBidiSplitterFactory())
            .useUnicodeBidiReorderer(new ICUBidiReorderer())
            .useUnicodeLineBreaker(new LineBreaker())
            .useReplacementText("\uFFFD")
            .usePageSupplier(PdfRenderer::addPage)
            .withProducer("Docket")
            .toStream(bytes);
    Runnable returnFonts;
    try (PdfBoxRenderer renderer = builder.buildPdfRenderer()) {
      returnFonts = fonts.addTo(renderer.getFontResolver(), renderer.getPdfDocument());
      renderer.layout();
      if (renderer.getRootBox().getLayer().getPages().size() > MAX_PAGES) {
        throw UnprintableException.tooLarge(MAX_PAGES + " pages");
      }
      renderer.createPDF();
    }
    returnFonts.run();
    return bytes.toByteArray();
  }

  private static PDPage addPage(
      PDDocument document, float width, float height, int number, int shadow) {
    stopIfInterrupted();
    var page = new PDPage(new PDRectangle(width, height));
    document.addPage(page);
    return page;
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }
}
