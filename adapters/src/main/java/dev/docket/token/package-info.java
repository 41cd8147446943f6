/** The settings of the built-in identity providers, {@code docket.jwt.*}. */
@NullMarked
package dev.docket.token;

import org.jspecify.annotations.NullMarked;
