/** The checks that a request makes as it is built or read, which need no program and no store. */
@NullMarked
package dev.docket.internal.request;

import org.jspecify.annotations.NullMarked;
