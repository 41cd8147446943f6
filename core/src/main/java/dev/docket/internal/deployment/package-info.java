/** Programs in the log: their generations, and the ids by which events name entities and fields. */
@NullMarked
package dev.docket.internal.deployment;

import org.jspecify.annotations.NullMarked;
