/**
 * The effect adapters that every Docket has. The runtime knows them only as {@link
 * dev.docket.port.EffectAdapter}s.
 */
@NullMarked
package dev.docket.effects;

import org.jspecify.annotations.NullMarked;
