/**
 * The built-in identity adapters: JSON Web Tokens signed with a shared key, or by an OpenID Connect
 * issuer.
 */
@NullMarked
package dev.docket.internal.token;

import org.jspecify.annotations.NullMarked;
