package dev.docket.internal.delivery.pdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpServer;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.PDFTextStripperByArea;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PdfRendererTest {
  private static Fonts fonts;

  @BeforeAll
  static void loadFonts() throws IOException {
    fonts = new Fonts(List.of());
  }

  @Test
  void printsEuropeanNamesInEveryFamilyAndStyle() throws Exception {
    String names = "Łódź İzmir Ελλάδα Москва Nguyễn office 5 €";
    List<String> styles =
        List.of(
            "",
            "font-weight: bold",
            "font-style: italic",
            "font-family: serif",
            "font-family: monospace",
            "font-family: Helvetica");
    String html =
        styles.stream()
            .map(style -> "<p style='" + style + "'>" + names)
            .collect(Collectors.joining());

    assertThat(pages(html).get(0).lines()).hasSameSizeAs(styles).containsOnly(names);
  }

  @Test
  void aDocumentHasItsOwnGlyphsWhateverCameBefore() throws Exception {
    for (String text : List.of("abc", "Ελλάδα xyz", "abc Ж")) {
      assertThat(pages("<p>" + text).get(0).strip()).isEqualTo(text);
      assertThat(PdfRenderer.render("<p>" + text, fonts).length)
          .isCloseTo(PdfRenderer.render("<p>" + text, new Fonts(List.of())).length, within(64));
    }
  }

  @Test
  void aLongTableHasEachRowOnceAndItsHeadOnEachPage() throws Exception {
    List<String> rows = IntStream.range(0, 1_000).mapToObj(row -> "item" + row + " 20.00").toList();
    List<String> pages =
        pages(
            "<style>@page {@bottom-right {content: 'Page ' counter(page) ' of ' counter(pages)}}</style>"
                + "<table><thead><tr><th>Item<th>Sum<tbody>"
                + rows.stream()
                    .map(row -> "<tr><td>" + row.replace(" ", "<td>"))
                    .collect(Collectors.joining()));

    assertThat(pages).hasSizeGreaterThan(20).allMatch(page -> page.startsWith("Item Sum\n"));
    assertThat(pages.get(1)).contains("Page 2 of " + pages.size());
    assertThat(pages.stream().flatMap(String::lines).filter(line -> line.startsWith("item")))
        .isEqualTo(rows);
  }

  @Test
  void aLongWordNeitherSplitsAnAmountNorPushesItOffThePage() throws Exception {
    String page = pages("<table><tr><td>" + "W".repeat(300) + "<td>1234567.50").get(0);

    assertThat(page).contains("1234567.50");
    assertThat(page.chars().filter(letter -> letter == 'W')).hasSize(300);
  }

  @Test
  void aRowTallerThanAPageLosesNoLine() throws Exception {
    List<String> lines = IntStream.range(0, 150).mapToObj(line -> "line" + line).toList();
    List<String> pages =
        pages(
            "<table><thead><tr><th>Head<tfoot><tr><td>Foot<tbody><tr><td>first<tr><td>"
                + String.join("<br>", lines));

    assertThat(pages.stream().flatMap(String::lines).filter(line -> line.startsWith("line")))
        .isEqualTo(lines);
    assertThat(pages).allMatch(page -> page.startsWith("Head\n") && page.endsWith("Foot\n"));
  }

  @Test
  void textThatWouldPrintWronglyIsRefused() {
    assertRefused("<p>東京", "FONT_MISSING", "han script");
    assertRefused("<style>p::after {content: '東'}</style><p>", "FONT_MISSING", "han script");
    assertRefused("<p>\uDB80\uDC00", "FONT_MISSING", "a symbol");
    assertRefused("<p>दिल्ली", "SCRIPT_UNSUPPORTED", "devanagari");
  }

  @Test
  void aTargetsFontIsFoundByItsFamily(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("own.ttf");
    try (var font =
        PDDocument.class.getResourceAsStream(
            "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf")) {
      Files.copy(font, file);
    }
    byte[] pdf =
        PdfRenderer.render(
            "<p style=\"font-family: 'Liberation Sans'\">Łódź", new Fonts(List.of(file)));

    try (PDDocument document = Loader.loadPDF(pdf)) {
      var resources = document.getPage(0).getResources();
      assertThat(resources.getFont(resources.getFontNames().iterator().next()).getName())
          .endsWith("LiberationSans");
    }
    Files.writeString(file, "not a font");
    assertThatThrownBy(() -> new Fonts(List.of(file))).isInstanceOf(IOException.class);
  }

  @Test
  void nothingIsFetchedOrRead(@TempDir Path folder) throws Exception {
    var requests = new AtomicInteger();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.close();
        });
    server.start();
    String html =
        """
        <!DOCTYPE html SYSTEM "AT/dtd" [<!ENTITY e SYSTEM "AT/style.css">]>
        <?xml-stylesheet href="AT/style.css"?><base href="AT/"><link rel="stylesheet" href="AT/style.css">
        <style>@import url(AT/style.css); @font-face {font-family: f; src: url(AT/f.ttf)}
        p {font-family: f; background: url(AT/image.png)} li {list-style-image: url(AT/image.png)}</style>
        <p>shown &e;<img src="AT/image.png"><img src="image.png"><img src="AT/a.pdf"><img src="AT/a.svg">
        <a href="AT/style.css" download="x">link</a><ul><li>item</ul>
        """;
    Files.writeString(folder.resolve("style.css"), "p::after {content: 'leaked'}");
    Files.write(folder.resolve("image.png"), png(4));
    try {
      for (String at :
          List.of("http://localhost:" + server.getAddress().getPort(), "file:" + folder)) {
        try (PDDocument document =
            Loader.loadPDF(PdfRenderer.render(html.replace("AT", at), fonts))) {
          assertThat(new PDFTextStripper().getText(document))
              .contains("shown")
              .doesNotContain("leaked");
          assertThat(document.getPage(0).getResources().getXObjectNames()).isEmpty();
          assertThat(document.getPage(0).getAnnotations())
              .noneMatch(each -> each.getSubtype().equals("FileAttachment"));
        }
      }
    } finally {
      server.stop(0);
    }
    assertThat(requests).hasValue(0);
  }

  @Test
  void anEmbeddedImageIsDrawn() throws Exception {
    try (PDDocument document = Loader.loadPDF(PdfRenderer.render(image(png(4)), fonts))) {
      assertThat(document.getPage(0).getResources().getXObjectNames()).hasSize(1);
    }
    assertRefused(image(new byte[9]), "IMAGE_UNREADABLE", "not a PNG");
  }

  @Test
  void aDocumentPastALimitIsRefused() throws IOException {
    assertRefused(image(png(3_000)), "DOCUMENT_TOO_LARGE", "pixels");
    assertRefused("<br>".repeat(PdfRenderer.MAX_ELEMENTS), "DOCUMENT_TOO_LARGE", "elements");
    assertRefused("word ".repeat(210_000), "DOCUMENT_TOO_LARGE", "characters");
    assertRefused("<div>".repeat(101), "DOCUMENT_TOO_LARGE", "levels");
    assertRefused(
        "<p style='page-break-after: always'>x".repeat(501), "DOCUMENT_TOO_LARGE", "pages");
  }

  @Test
  void layoutStopsAtAnInterrupt() {
    var breaker = new LineBreaker();
    breaker.setText("two words");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(breaker::next).isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  private static void assertRefused(String html, String code, String message) {
    assertThatThrownBy(() -> PdfRenderer.render(html, fonts))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            UnprintableException.class, refused -> assertThat(refused.code()).isEqualTo(code));
  }

  private static String image(byte[] file) {
    return "<img src='data:image/png;base64," + Base64.getEncoder().encodeToString(file) + "'>";
  }

  private static byte[] png(int side) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(side, side, BufferedImage.TYPE_BYTE_BINARY), "png", bytes);
    return bytes.toByteArray();
  }

  /** The text that lies on each page. */
  private static List<String> pages(String html) throws Exception {
    List<String> pages = new ArrayList<>();
    try (PDDocument document = Loader.loadPDF(PdfRenderer.render(html, fonts))) {
      for (var page : document.getPages()) {
        var stripper = new PDFTextStripperByArea();
        stripper.setSortByPosition(true);
        stripper.setSuppressDuplicateOverlappingText(false);
        stripper.setLineSeparator("\n");
        stripper.addRegion(
            "page",
            new Rectangle2D.Float(
                0, 0, page.getMediaBox().getWidth(), page.getMediaBox().getHeight()));
        stripper.extractRegions(page);
        pages.add(stripper.getTextForRegion("page"));
      }
    }
    return pages;
  }
}
