package dev.docket.internal.node.channel;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Reaches a node at its {@code http} or {@code https} address. */
public final class TcpNetwork implements PeerNetwork {
  private static final int TIMEOUT_MS = Math.toIntExact(SILENCE_LIMIT.toMillis());

  @Override
  public PeerSocket connect(URI address, UUID node) throws IOException {
    boolean secure = "https".equalsIgnoreCase(address.getScheme());
    int port = address.getPort() >= 0 ? address.getPort() : secure ? 443 : 80;
    var tcp = new Socket(Proxy.NO_PROXY);
    try {
      tcp.setTcpNoDelay(true);
      tcp.setSoTimeout(TIMEOUT_MS);
      tcp.connect(new InetSocketAddress(address.getHost(), port), TIMEOUT_MS);
      Socket stream = secure ? overTls(tcp, address.getHost(), port) : tcp;
      // Closing the TLS socket would wait for a write that a frozen peer has blocked.
      var socket = new PeerSocket(stream.getInputStream(), stream.getOutputStream(), tcp);
      HttpUpgrade.request(socket, address, node);
      return socket;
    } catch (IOException | RuntimeException failure) {
      tcp.close();
      throw failure;
    }
  }

  private static Socket overTls(Socket tcp, String host, int port) throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {new AnyCertificate()}, null);
      return context.getSocketFactory().createSocket(tcp, host, port, true);
    } catch (GeneralSecurityException unsupported) {
      throw new IOException(unsupported);
    }
  }

  /**
   * TLS is only the way into the server's port, whose certificate seldom names one node. The {@link
   * Handshake} that follows proves who the peer is, and all that is sent has its own encryption.
   */
  private static final class AnyCertificate implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String algorithm) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String algorithm) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
