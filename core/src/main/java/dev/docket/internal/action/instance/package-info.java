/**
 * The instances that programs declare: one aggregate class for every entity, its events, and how
 * they are applied to rows.
 */
@NullMarked
package dev.docket.internal.action.instance;

import org.jspecify.annotations.NullMarked;
