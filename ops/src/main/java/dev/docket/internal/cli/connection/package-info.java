/**
 * How a command reaches a Docket: a store that it opens itself, or a running server and its
 * manifest.
 */
@NullMarked
package dev.docket.internal.cli.connection;

import org.jspecify.annotations.NullMarked;
