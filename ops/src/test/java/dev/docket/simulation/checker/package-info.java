/**
 * Judges a simulation's history. It knows the wire's JSON, the stored format's documentation and
 * the simulation's program, and none of Docket's classes.
 */
package dev.docket.simulation.checker;
