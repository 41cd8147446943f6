/**
 * Creates instances from a CSV file by ordinary requests. Every row has an id that the file alone
 * decides, and an id is used only once, so no run can repeat another's work.
 */
@NullMarked
package dev.docket.internal.cli.load;

import org.jspecify.annotations.NullMarked;
