/** Requests that plan, apply and list deployments of a program, with their answers. */
@NullMarked
package dev.docket.deployment;

import org.jspecify.annotations.NullMarked;
