/**
 * Runs ordinary threads one at a time, in virtual time and in an order that a seed fixes. The JDK's
 * own classes call into this package, so it is on the boot class path and uses nothing else.
 */
package dev.docket.simulation.scheduler;
