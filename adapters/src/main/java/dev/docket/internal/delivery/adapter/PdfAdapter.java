package dev.docket.internal.delivery.adapter;

import static java.util.Objects.requireNonNull;

import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.delivery.pdf.Fonts;
import dev.docket.internal.delivery.pdf.PdfRenderer;
import dev.docket.internal.delivery.pdf.UnprintableException;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.SafeFileName;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Prints an effect's template, and stores the PDF for its {@code onSuccess} to pass on. */
public final class PdfAdapter implements BuiltInAdapter {
  /** By the setting that lists them. Only configuration adds keys. */
  private final Map<String, Fonts> fonts = new HashMap<>();

  @Override
  public String name() {
    return "pdf@1";
  }

  @Override
  public Outcome deliver(Delivery delivery) throws IOException, InterruptedException {
    JsonNode given = delivery.payload().path("fileName");
    if (given.isContainer()) {
      return Outcome.permanent("PAYLOAD_INVALID", "fileName must be text.");
    }
    Fonts own;
    try {
      own = fonts(delivery.target().get("fonts").orElse(""));
    } catch (IOException | InvalidPathException unreadable) {
      return Outcome.passing(
          "FONT_UNREADABLE",
          delivery.target().key("fonts")
              + " must list TrueType files that can be read and may be embedded.");
    }
    try {
      var pdf = new ByteArrayInputStream(PdfRenderer.render(requireNonNull(delivery.html()), own));
      String name =
          fileName(
              given.isNull() || given.asString("").isBlank() ? delivery.name() : given.asString());
      return new Outcome.Delivered(
          Json.object().put("file", delivery.files().store(name, "application/pdf", pdf)));
    } catch (UnprintableException refused) {
      return Outcome.permanent(refused.code(), String.valueOf(refused.getMessage()));
    } catch (RefusedException notStored) {
      Problem why = notStored.problem();
      return why.retryable()
          ? Outcome.passing(why.code(), why.message())
          : Outcome.permanent(why.code(), why.message());
    }
  }

  private static String fileName(String text) {
    return SafeFileName.of(text.toLowerCase(Locale.ROOT).endsWith(".pdf") ? text : text + ".pdf");
  }

  private synchronized Fonts fonts(String setting) throws IOException {
    Fonts found = fonts.get(setting);
    if (found == null) {
      found =
          new Fonts(
              Stream.of(setting.split(",", -1))
                  .map(String::strip)
                  .filter(file -> !file.isEmpty())
                  .map(Path::of)
                  .toList());
      fonts.put(setting, found);
    }
    return found;
  }
}
