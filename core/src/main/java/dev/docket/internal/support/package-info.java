/**
 * What every room needs and none owns: the request router, fault handling, threads, limits for each
 * tenant, time-limited calls to adapters, and checks of common request members.
 */
@NullMarked
package dev.docket.internal.support;

import org.jspecify.annotations.NullMarked;
