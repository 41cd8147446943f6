/**
 * The deployment aggregate, the program in force, and the ids by which events name its entities and
 * fields.
 */
@NullMarked
package dev.docket.internal.deployment;

import org.jspecify.annotations.NullMarked;
