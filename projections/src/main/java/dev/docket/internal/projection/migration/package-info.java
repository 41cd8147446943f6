/**
 * Deploys a new program while Docket serves requests: checks stored instances and waiting effects
 * against it, migrates values, and switches to its tables.
 */
@NullMarked
package dev.docket.internal.projection.migration;

import org.jspecify.annotations.NullMarked;
