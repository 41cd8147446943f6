/**
 * Starts a Docket without a framework: {@link dev.docket.runtime.DocketRuntime} and its settings.
 */
@NullMarked
package dev.docket.runtime;

import org.jspecify.annotations.NullMarked;
