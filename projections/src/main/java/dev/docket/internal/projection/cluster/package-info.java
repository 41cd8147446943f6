/** Clusters on the log: the projection that answers for them, and the store that admission uses. */
@NullMarked
package dev.docket.internal.projection.cluster;

import org.jspecify.annotations.NullMarked;
