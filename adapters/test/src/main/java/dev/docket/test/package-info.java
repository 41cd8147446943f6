/** An in-memory Docket for an application's own tests. */
@NullMarked
package dev.docket.test;

import org.jspecify.annotations.NullMarked;
