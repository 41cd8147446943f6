/** CSV as spreadsheets save and open it: where the table is, and what its cells mean. */
@NullMarked
package dev.docket.internal.cli.csv;

import org.jspecify.annotations.NullMarked;
