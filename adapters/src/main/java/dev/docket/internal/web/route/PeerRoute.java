package dev.docket.internal.web.route;

import dev.docket.error.ErrorCode;
import dev.docket.internal.node.channel.HttpUpgrade;
import dev.docket.internal.node.channel.PeerAcceptor;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.web.http.Anonymous;
import dev.docket.internal.web.stream.PeerUpgradeHandler;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Consumer;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Takes the connections of other nodes. They prove who they are after the upgrade. */
@RestController
record PeerRoute(PeerAcceptor peers) {
  @Anonymous
  @GetMapping(HttpUpgrade.PATH + "{node}")
  void upgrade(@PathVariable String node, HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Consumer<PeerSocket> receiver =
        peers
            .receiver(node)
            .filter(own -> HttpUpgrade.PROTOCOL.equals(request.getHeader(HttpHeaders.UPGRADE)))
            .orElseThrow(() -> ErrorCode.NOT_FOUND.refusal("There is no such node here."));
    response.setStatus(HttpServletResponse.SC_SWITCHING_PROTOCOLS);
    response.setHeader(HttpHeaders.CONNECTION, HttpHeaders.UPGRADE);
    response.setHeader(HttpHeaders.UPGRADE, HttpUpgrade.PROTOCOL);
    request.upgrade(PeerUpgradeHandler.class).serveWith(receiver);
  }
}
