package dev.docket.graph;

import java.util.List;

/** Decides whether a graph may be admitted. It reads no cluster state and is safe to share. */
public interface GraphVerifier {
  Verdict verify(GraphSpec graph);

  /** The ids of the profiles that this verifier really checks, the full profile first. */
  List<String> profiles();
}
