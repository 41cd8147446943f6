/**
 * The effect adapters that every Docket has. The runtime knows them only as {@link
 * dev.docket.port.EffectAdapter}s.
 */
@NullMarked
package dev.docket.internal.delivery.adapter;

import org.jspecify.annotations.NullMarked;
