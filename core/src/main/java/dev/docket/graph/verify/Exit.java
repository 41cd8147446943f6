package dev.docket.graph.verify;

import java.util.List;

/**
 * The result of analysing a node: what is known after it has run.
 *
 * @param completion when control passes beyond the node; {@code NEVER} unless it falls through
 * @param writes those that certainly took effect, in order
 */
record Exit(Facts facts, Condition completion, List<Write> writes, PossibleWrites possible) {
  static Exit withoutWrites(Facts facts, Condition completion) {
    return new Exit(facts, completion, List.of(), new PossibleWrites());
  }

  boolean fallsThrough() {
    return !completion.isNever();
  }
}
