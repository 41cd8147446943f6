/** How a transport reaches the log that holds a tenant. */
@NullMarked
package dev.docket.internal.routing;

import org.jspecify.annotations.NullMarked;
