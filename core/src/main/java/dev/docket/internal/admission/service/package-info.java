/** The handlers of admission's requests: all that happens outside the writer, watching included. */
@NullMarked
package dev.docket.internal.admission.service;

import org.jspecify.annotations.NullMarked;
