/**
 * The append-only log as the rest of Docket sees it: its entries, their hash chain, and the ports
 * that read them.
 */
@NullMarked
package dev.docket.internal.log;

import org.jspecify.annotations.NullMarked;
