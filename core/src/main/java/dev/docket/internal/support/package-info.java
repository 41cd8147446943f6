/**
 * What every room needs and none owns: the request router, fault handling, threads, limits for each
 * tenant, and time-limited calls to adapters.
 */
@NullMarked
package dev.docket.internal.support;

import org.jspecify.annotations.NullMarked;
