/**
 * Docket's HTTP routes. A route is a method of a {@code @RestController} that {@link
 * dev.docket.internal.web.route.Routes} lists. It takes the {@code Actor} and a {@code @Body},
 * submits a request to the {@code Docket}, and returns the answer. Whatever it throws becomes the
 * error envelope. A controller with no state of its own is a record of its dependencies.
 */
@NullMarked
package dev.docket.internal.web.route;

import org.jspecify.annotations.NullMarked;
