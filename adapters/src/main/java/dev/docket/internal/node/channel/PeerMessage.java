package dev.docket.internal.node.channel;

/**
 * One message between nodes.
 *
 * @param id pairs a command with its reply
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
public record PeerMessage(Kind kind, long id, byte[] body) {
  /** Room for the largest request, with its evidence. */
  public static final int MAX_BODY_BYTES = 32 << 20;

  /** Sent as its place in this list, so a new kind goes last, and needs a new version. */
  public enum Kind {
    /** Shows that an idle node is alive. */
    PING,
    COMMAND,
    ANSWER,
    PROBLEM,
    /** The command was not begun, and never will be. */
    DECLINED,
    /** Asks the holder to catch up the tables that it writes behind. */
    CATCH_UP
  }

  public static PeerMessage empty(Kind kind, long id) {
    return new PeerMessage(kind, id, new byte[0]);
  }
}
