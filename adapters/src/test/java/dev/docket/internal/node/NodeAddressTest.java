package dev.docket.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.NodeSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here is connected to. */
class NodeAddressTest {
  private static final Location.Postgres DATABASE =
      new Location.Postgres("jdbc:postgresql://127.0.0.1/docket", null, null);

  @Test
  void aNodeAdvertisesWhereItListens() {
    assertThat(NodeAddress.of("https", new InetSocketAddress("::1", 8443), "/a b", DATABASE))
        .hasToString("https://[0:0:0:0:0:0:0:1]:8443/a%20b");
  }

  @Test
  void aNodeOnEveryInterfaceAdvertisesOneOfThem() throws IOException {
    URI address = NodeAddress.of("http", new InetSocketAddress(8080), "", DATABASE);
    assertThat(InetAddress.getByName(address.getHost()).isAnyLocalAddress()).isFalse();
    assertThat(address.getPort()).isEqualTo(8080);
  }

  @Test
  void blankSettingsAreAbsent() {
    assertThat(new NodeSettings(" ", "")).isEqualTo(NodeSettings.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"8081", "localhost", ":8081", "a:65536", "a:1/b", "http://a:1", "u@a:1"})
  void aListenerNeedsAHostAndAPort(String listen) {
    assertThatThrownBy(() -> NodeSettings.listening(listen))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("docket.node.listen must be HOST:PORT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a:8080", "ftp://a", "http://", "http://a:0", "http://u:p@a", "http://a?b"})
  void anAddressIsAPlainHttpUrl(String url) {
    assertThatThrownBy(() -> new NodeSettings(null, url))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("docket.node.url must be");
  }

  @Test
  void aPortThatIsTakenStopsTheStart() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      var listening = NodeSettings.listening("127.0.0.1:" + taken.getLocalPort());
      assertThatThrownBy(
              () -> DocketAssembly.start(DocketSettings.of(Location.memory()).with(listening)))
          .isInstanceOf(StartupException.class)
          .hasMessageContaining("Choose another docket.node.listen");
    }
  }
}
