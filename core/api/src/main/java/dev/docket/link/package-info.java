/**
 * Public API: the adapters that a program is checked against, and the errors that linking finds.
 */
@NullMarked
package dev.docket.link;

import org.jspecify.annotations.NullMarked;
