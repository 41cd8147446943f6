/**
 * Docket as tools for agents, by the Model Context Protocol. Each tool is one ordinary request of
 * the caller's. Only this package uses the MCP SDK, which an application need not have.
 */
@NullMarked
package dev.docket.internal.web.mcp;

import org.jspecify.annotations.NullMarked;
