/** The one writer: an Axon command bus that runs commands in turn and commits them in groups. */
@NullMarked
package dev.docket.internal.log.writer;

import org.jspecify.annotations.NullMarked;
