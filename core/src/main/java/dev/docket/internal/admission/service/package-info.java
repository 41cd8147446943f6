/**
 * The handlers of admission's requests. Verification, history and watches all run here, outside the
 * writer.
 */
@NullMarked
package dev.docket.internal.admission.service;

import org.jspecify.annotations.NullMarked;
