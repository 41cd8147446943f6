/**
 * Creates instances from CSV files and other sources by ordinary requests. Every row has an id that
 * its source alone decides, and an id is used only once, so no run can repeat another's work.
 */
@NullMarked
package dev.docket.internal.cli.load;

import org.jspecify.annotations.NullMarked;
