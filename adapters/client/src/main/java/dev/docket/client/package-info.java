/**
 * Calls a Docket in another process: directly, on the application's Axon buses, or from Spring
 * Boot's settings.
 */
@NullMarked
package dev.docket.client;

import org.jspecify.annotations.NullMarked;
