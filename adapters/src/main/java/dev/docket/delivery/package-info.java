/** The settings of the targets to which effects are delivered. */
@NullMarked
package dev.docket.delivery;

import org.jspecify.annotations.NullMarked;
