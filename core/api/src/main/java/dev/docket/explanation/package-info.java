/** Why a request came out as it did, and what a request would do. */
@NullMarked
package dev.docket.explanation;

import org.jspecify.annotations.NullMarked;
