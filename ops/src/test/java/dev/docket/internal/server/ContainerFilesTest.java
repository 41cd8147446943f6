package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import dev.docket.spring.DocketProperties;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Holds the Compose and Kubernetes files to the image, and to the server's settings and routes. */
class ContainerFilesTest {
  private static final Path OPS = Shared.root().resolve("ops");

  private final JsonNode services = read("compose.yaml").get("services");
  private final JsonNode compose = services.get("docket");
  private final JsonNode pod = read("kubernetes/docket.yaml").at("/spec/template/spec");
  private final JsonNode container = pod.at("/containers/0");

  @Test
  void everyVariableIsASetting() {
    List<String> names = new ArrayList<>(compose.get("environment").propertyNames());
    container.get("env").forEach(variable -> names.add(variable.get("name").asString()));

    assertThat(names)
        .isNotEmpty()
        .allSatisfy(
            name -> assertThat(bind(Map.of(name, "value"))).as(name).isNotEqualTo(bind(Map.of())));
  }

  @Test
  void noSecretIsWrittenInThem() {
    String secret = ".*(PASSWORD|SECRET).*";
    JsonNode postgres = read("kubernetes/postgres.yaml").at("/spec/template/spec/containers/0");

    assertThat(services.findValues("environment"))
        .flatMap(JsonNode::properties)
        .filteredOn(variable -> variable.getKey().matches(secret))
        .hasSize(3)
        .allMatch(variable -> variable.getValue().asString().matches("\\$\\{\\w+:\\?[^}]*}"));
    assertThat(List.of(container, postgres))
        .flatMap(each -> each.get("env").values())
        .filteredOn(variable -> variable.get("name").asString().matches(secret))
        .hasSize(3)
        .allMatch(variable -> variable.at("/valueFrom").has("secretKeyRef"));
  }

  @Test
  void theyNameTheImagesVersionUserPortAndFolder() throws Exception {
    String image = "docket:" + pom("/project/parent/version");
    String user = pom("//container/user");
    String port = pom("//container/ports");
    String volume = pom("//container/volumes");
    JsonNode identity = pod.get("securityContext");

    assertThat(compose.get("image").asString()).isEqualTo("${DOCKET_IMAGE:-" + image + "}");
    assertThat("docket:" + read("kubernetes/kustomization.yaml").at("/images/0/newTag").asString())
        .isEqualTo(image);
    assertThat(Files.readAllLines(OPS.resolve("deploy/Dockerfile")))
        .contains("ARG IMAGE=" + image, "USER " + user);
    assertThat(identity.get("runAsUser") + ":" + identity.get("runAsGroup"))
        .isEqualTo(user)
        .doesNotStartWith("0:");
    assertThat(container.at("/ports/0/containerPort").asString()).isEqualTo(port);
    assertThat(compose.at("/ports/0").asString()).endsWith(":" + port);
    assertThat(pom("//container/environment/DOCKET_DATA")).startsWith(volume + "/");
    assertThat(container.findValuesAsString("mountPath")).contains(volume, "/tmp");
    assertThat(compose.get("volumes").values())
        .map(mount -> mount.asString().split(":")[1])
        .contains(volume, "/tmp");
  }

  @Test
  void withoutItsStoreANodeIsAliveAndNotReady(@TempDir Path data) throws Exception {
    String readiness = container.at("/readinessProbe/httpGet/path").asString();
    String liveness = container.at("/livenessProbe/httpGet/path").asString();
    assertThat(compose.at("/healthcheck/test").toString()).contains("GET " + readiness + " ");

    try (Server server =
        Server.startIsolated(Map.of("docket.data", data.toString(), "server.port", "0"))) {
      assertThat(status(server, readiness)).isEqualTo(200);
      assertThat(status(server, liveness)).isEqualTo(200);

      server.docket().close();

      assertThat(status(server, readiness)).isEqualTo(503);
      assertThat(status(server, liveness)).isEqualTo(200);
    }
  }

  private static int status(Server server, String path) throws IOException, InterruptedException {
    var request = HttpRequest.newBuilder(URI.create(server.url() + path)).build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private static DocketProperties bind(Map<String, Object> variables) {
    var source =
        new SystemEnvironmentPropertySource(
            StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables);
    return new Binder(ConfigurationPropertySources.from(source))
        .bindOrCreate("docket", DocketProperties.class);
  }

  /** The file's first document. */
  private static JsonNode read(String file) {
    try {
      String text = Files.readString(OPS.resolve("deploy").resolve(file));
      return Json.tree(new Yaml().loadAll(text).iterator().next());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String pom(String path) throws Exception {
    var document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(OPS.resolve("pom.xml").toFile());
    return XPathFactory.newInstance().newXPath().evaluate(path, document);
  }
}
