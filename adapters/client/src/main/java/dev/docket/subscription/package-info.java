/**
 * What an application's Axon processors need in order to follow Docket's log: their tracking token,
 * the classes of domain events, and the exception for a log that has lost events.
 */
@NullMarked
package dev.docket.subscription;

import org.jspecify.annotations.NullMarked;
