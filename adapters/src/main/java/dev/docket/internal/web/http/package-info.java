/**
 * What every HTTP route relies on: the servlet, authentication, limits on bodies and capacity, JSON
 * responses and the error envelope. It knows no route.
 */
@NullMarked
package dev.docket.internal.web.http;

import org.jspecify.annotations.NullMarked;
