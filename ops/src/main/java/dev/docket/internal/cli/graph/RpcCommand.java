package dev.docket.internal.cli.graph;

import dev.docket.identity.Actor;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.NdjsonTransport;
import dev.docket.internal.transport.rpc.RpcConnection;
import dev.docket.runtime.DocketRuntime;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "rpc",
    description =
        "Speaks the cluster protocol on standard input and output, one JSON-RPC message a line.",
    footer = {"%nExample:", "  docket rpc --data data --workers workers.json < requests.ndjson"})
public final class RpcCommand implements Runnable {
  @Mixin private ClusterOptions options;

  @Override
  public void run() {
    Actor operator = options.operator();
    String cluster = options.cluster();
    try (DocketRuntime docket = options.open()) {
      var dispatcher = new ClusterMethods(docket);
      // System.out would keep a closed pipe to itself, and requests would go on unanswered.
      NdjsonTransport.serve(
          System.in,
          new FileOutputStream(FileDescriptor.out),
          peer -> dispatcher.connect(operator, cluster, peer, RpcConnection.CancelPolicy.REFUSED));

    } catch (CharacterCodingException notText) {
      throw new CommandFailure(
          "A line of the input is not UTF-8. Nothing after it was read.", notText);
    } catch (IOException failure) {
      throw new CommandFailure("The connection ended: " + failure.getMessage() + ".", failure);
    }
  }
}
