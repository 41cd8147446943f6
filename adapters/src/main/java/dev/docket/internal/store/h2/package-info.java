/**
 * What makes an embedded H2 safe to rely on: durable commits, bounded memory, and a file that stays
 * small, and intact when a write fails, the power is cut or the heap runs out. It uses H2's
 * internals, so it is tied to one version.
 */
@NullMarked
package dev.docket.internal.store.h2;

import org.jspecify.annotations.NullMarked;
