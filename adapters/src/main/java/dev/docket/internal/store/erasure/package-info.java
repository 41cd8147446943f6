/**
 * Carries out an erasure that has been decided: it replaces payloads in the log, step by step, and
 * removes every copy of their values. What to remove is the redactor's to say.
 */
@NullMarked
package dev.docket.internal.store.erasure;

import org.jspecify.annotations.NullMarked;
