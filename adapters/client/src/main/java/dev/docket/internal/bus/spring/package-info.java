/** The beans and hooks that the embedded and the remote auto-configuration share. */
@NullMarked
package dev.docket.internal.bus.spring;

import org.jspecify.annotations.NullMarked;
