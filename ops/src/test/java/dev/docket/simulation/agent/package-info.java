/**
 * Rewrites classes as the simulation's JVM loads them, so that Docket, its libraries and the JDK's
 * concurrency classes run under the scheduler with no change to their source.
 */
package dev.docket.simulation.agent;
