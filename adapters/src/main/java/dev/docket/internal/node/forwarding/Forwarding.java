package dev.docket.internal.node.forwarding;

/** Among the settings' adapters, {@link #OFF} keeps a tool from contacting any node. */
public enum Forwarding {
  OFF
}
