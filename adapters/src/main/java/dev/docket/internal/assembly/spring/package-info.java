/**
 * The beans and hooks behind the Spring Boot auto-configuration: subscriptions on the application's
 * Axon buses, the delivery lifecycle, and changes to Axon's defaults.
 */
@NullMarked
package dev.docket.internal.assembly.spring;

import org.jspecify.annotations.NullMarked;
