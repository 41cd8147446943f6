/** Joins any Docket, embedded or remote, to an application's Axon buses and processors. */
@NullMarked
package dev.docket.internal.bus;

import org.jspecify.annotations.NullMarked;
