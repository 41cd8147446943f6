/**
 * What Docket asks of adapters that an application may supply, and how each says what it can do.
 */
@NullMarked
package dev.docket.port;

import org.jspecify.annotations.NullMarked;
