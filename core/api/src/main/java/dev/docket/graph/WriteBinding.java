package dev.docket.graph;

/** Copies {@code path} from one channel of the executable {@code node} to the state's target. */
public record WriteBinding(FieldPath target, String node, Channel channel, FieldPath path) {
  /** Steps have only an output. Verifiers have all three. */
  public enum Channel {
    OUT,
    SIGNAL,
    DIAGNOSTIC
  }
}
