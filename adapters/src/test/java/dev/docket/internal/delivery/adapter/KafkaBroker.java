package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * Apache's broker in this process, on loopback, with one listener in clear and one behind TLS and
 * SASL.
 */
final class KafkaBroker implements AutoCloseable {
  static final String PASSWORD = "the-brokers-password";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  final String plain = freeAddress();
  private final String secure = freeAddress();
  private final String keyStore;
  private final KafkaRaftServer server;

  KafkaBroker(Path folder) throws Exception {
    keyStore = folder.resolve("broker.p12").toString();
    List<String> keytool =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    keytool.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1".split(" ")));
    keytool.addAll(List.of("-keystore", keyStore, "-storepass", PASSWORD));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    String controller = freeAddress();
    String logs = folder.resolve("logs").toString();
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setControllerListenerName("CONTROLLER")
        .setMetadataLogDirectory(logs)
        .addDirectory(logs)
        .run();
    var settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("log.dirs", logs);
    settings.put(
        "listeners",
        "PLAINTEXT://%s,SASL_SSL://%s,CONTROLLER://%s".formatted(plain, secure, controller));
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put(
        "listener.name.sasl_ssl.plain.sasl.jaas.config",
        LOGIN + "user_docket=\"" + PASSWORD + "\";");
    settings.put("ssl.keystore.location", keyStore);
    settings.put("ssl.keystore.password", PASSWORD);
    settings.put("auto.create.topics.enable", "false");
    settings.put("log.cleaner.dedupe.buffer.size", "2097152");
    settings.put("controlled.shutdown.enable", "false");
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
  }

  /** A target's settings for the secure listener. */
  Map<String, String> target(String topic, String password) {
    return Map.of(
        "bootstrap.servers",
        secure,
        "topic",
        topic,
        "security.protocol",
        "SASL_SSL",
        "ssl.truststore.location",
        keyStore,
        "ssl.truststore.password",
        PASSWORD,
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        LOGIN + "username=docket password=\"" + password + "\";");
  }

  private static String freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
