/**
 * The read model of instances as they are now: its projector, and the state that decisions read
 * from it.
 */
@NullMarked
package dev.docket.internal.projection.instance;

import org.jspecify.annotations.NullMarked;
