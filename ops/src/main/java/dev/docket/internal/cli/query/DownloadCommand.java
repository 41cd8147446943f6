package dev.docket.internal.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.query.QueryField;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "download",
    description = "Saves the file in a field of an instance.",
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket download invoice i1 pdf invoice.pdf",
      "  docket download invoice i1 pdf old.pdf --as-of 2030-03-01T09:30:00Z"
    })
public final class DownloadCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(index = "0", paramLabel = "ENTITY", description = "The module may be left out.")
  private String entity;

  @Parameters(index = "1", paramLabel = "ID", description = "The instance.")
  private String id;

  @Parameters(index = "2", paramLabel = "FIELD", description = "The field that holds the file.")
  private String field;

  @Parameters(
      index = "3",
      paramLabel = "FILE",
      description = "Where to save it. It appears only once it is whole, and replaces nothing.")
  private Path target;

  @Option(
      names = "--projection",
      paramLabel = "NAME",
      description = "Default: the first of yours that shows the field.")
  private @Nullable String projection;

  @Option(
      names = "--as-of",
      paramLabel = "WHEN",
      description = "The past: a position in the log, or a time such as 2030-03-01T09:30:00Z.")
  private @Nullable String asOf;

  @Override
  public void run() {
    if (Files.exists(target)) {
      throw new CommandFailure(target + ": exists already");
    }
    ServerClient client = server.client();
    try (InputStream content = client.download(route(new ManifestLookup(client, terminal)))) {
      terminal.line("Saved " + save(content) + " bytes as " + target + ".");
    } catch (IOException failure) {
      throw new CommandFailure(target + ": was not saved (" + failure + ")", failure);
    }
  }

  private long save(InputStream content) throws IOException {
    Path partial =
        Files.createTempFile(
            requireNonNull(target.toAbsolutePath().getParent()), ".docket-", ".part");
    try {
      long bytes;
      try (OutputStream out = Files.newOutputStream(partial)) {
        bytes = content.transferTo(out);
      }
      Files.move(partial, target);
      return bytes;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private String route(ManifestLookup manifest) {
    EntityEntry owner = manifest.entity(entity);
    ProjectionEntry view =
        manifest.readableProjections(owner).stream()
            .filter(
                each ->
                    projection == null
                        && each.fields().stream().anyMatch(shown -> shown.name().equals(field)))
            .findFirst()
            .orElseGet(() -> manifest.projection(owner, projection));
    String name = manifest.member("field", field, view.fields(), QueryField::name).name();
    return Stream.of(owner.entity(), view.projection(), id, name)
            .map(part -> UriUtils.encode(part, UTF_8))
            .collect(Collectors.joining("/", "/files/", ""))
        + (asOf == null ? "" : "?asOf=" + UriUtils.encode(asOf, UTF_8));
  }
}
