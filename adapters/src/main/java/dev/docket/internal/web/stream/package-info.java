/**
 * Docket over HTTP. A route is a method of a {@code @RestController} that {@link
 * dev.docket.http.Routes} lists. It takes the {@code Actor} (or {@code Caller}) and a {@link
 * dev.docket.http.Body}, submits a request, and returns the answer. Whatever it throws becomes the
 * error envelope.
 */
@NullMarked
package dev.docket.internal.web.stream;

import org.jspecify.annotations.NullMarked;
