/** One log's part in a tenant's move: the writer's commands, and the copying of contents. */
@NullMarked
package dev.docket.internal.store.move;

import org.jspecify.annotations.NullMarked;
