package dev.docket.internal.node.forwarding;

import dev.docket.action.ExecuteActions;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;

/** Gives the fuzzer's JSON to the reader of forwarded commands. */
public final class ForwardedBodies {
  private ForwardedBodies() {}

  public static byte[] of(ExecuteActions command) {
    return ForwardedCommand.MAPPER.writeValueAsBytes(command);
  }

  /** False if the command is declined. One that is read must travel again unchanged. */
  public static boolean read(byte[] json) throws IOException {
    var body = new ByteArrayOutputStream();
    var out = new DataOutputStream(body);
    out.writeUTF(ExecuteActions.class.getSimpleName());
    out.writeUTF("record");
    out.writeUTF("");
    out.write(json);
    ForwardedCommand command;
    try {
      command = ForwardedCommand.decode(body.toByteArray());
    } catch (IOException | RuntimeException declined) {
      return false;
    }
    if (command.command() == null) {
      return false;
    }
    byte[] sent = command.encode();
    if (!Arrays.equals(sent, ForwardedCommand.decode(sent).encode())) {
      throw new IllegalStateException("The command changed on its way");
    }
    return true;
  }
}
