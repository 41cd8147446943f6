/** The stored format's version, and everything that may be stored under it. */
@NullMarked
package dev.docket.format;

import org.jspecify.annotations.NullMarked;
