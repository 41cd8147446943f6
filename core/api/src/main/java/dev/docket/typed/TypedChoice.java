package dev.docket.typed;

/** A constant that stands for one of an enum's choices. */
public interface TypedChoice {
  /** The choice as the program spells it. */
  String text();
}
