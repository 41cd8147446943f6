/** The client's side of HTTP: each request's route, keys, retries, files and streams. */
@NullMarked
package dev.docket.internal.remote;

import org.jspecify.annotations.NullMarked;
