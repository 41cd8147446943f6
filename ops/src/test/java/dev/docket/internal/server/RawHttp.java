package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;

/** One exchange on a socket, for requests that a well-behaved client would not send. */
record RawHttp(int status, String head, String body) {
  static RawHttp send(String url, String line, String token, byte[] body, String... headers)
      throws IOException {
    try (Socket socket = begin(url, line, token, headers)) {
      socket.getOutputStream().write(body);
      return read(socket);
    }
  }

  static RawHttp send(String url, String line, String token, String body, String... headers)
      throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    String[] all = Arrays.copyOf(headers, headers.length + 1);
    all[headers.length] = "Content-Length: " + bytes.length;
    return send(url, line, token, bytes, all);
  }

  static Socket begin(String url, String line, String token, String... headers) throws IOException {
    var socket = new Socket("127.0.0.1", URI.create(url).getPort());
    socket.setSoTimeout(60_000);
    var head = new StringBuilder(line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n");
    if (token != null) {
      head.append("Authorization: Bearer ").append(token).append("\r\n");
    }
    for (String header : headers) {
      head.append(header).append("\r\n");
    }
    socket.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
    return socket;
  }

  static RawHttp read(Socket socket) throws IOException {
    socket.shutdownOutput();
    String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
    return new RawHttp(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
  }

  JsonNode json() {
    return Json.parse(body);
  }

  String code() {
    return json().at("/error/code").asString("");
  }

  String message() {
    return json().at("/error/message").asString("");
  }
}
