/**
 * The checks that only a new deployment must pass. {@link
 * dev.docket.internal.blueprint.check.DeploymentChecks} lists them.
 */
@NullMarked
package dev.docket.internal.blueprint.check;

import org.jspecify.annotations.NullMarked;
