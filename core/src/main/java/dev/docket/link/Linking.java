package dev.docket.link;

import dev.docket.blueprint.EffectiveBlueprint;
import java.util.List;
import java.util.stream.Collectors;

/** The outcome of linking. */
public sealed interface Linking {
  /** The program, for a caller that knows it to be sound. */
  EffectiveBlueprint orElseThrow();

  /** What the author of a program that links should know, in the order of files and lines. */
  default List<LinkFault> warnings() {
    return List.of();
  }

  record Linked(EffectiveBlueprint program, List<LinkFault> warnings) implements Linking {
    @Override
    public EffectiveBlueprint orElseThrow() {
      return program;
    }
  }

  /** At least one fault, in the order of files and lines. */
  record Refused(List<LinkFault> faults) implements Linking {
    /** Every fault as a compiler would print it. */
    public String render() {
      return faults.stream().map(LinkFault::render).collect(Collectors.joining("\n"));
    }

    @Override
    public EffectiveBlueprint orElseThrow() {
      throw new IllegalArgumentException("The program does not link:\n" + render());
    }
  }
}
