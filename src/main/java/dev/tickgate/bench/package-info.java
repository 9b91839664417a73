/** The load tool: many SDK cores on a few event loops. */
@NullMarked
package dev.tickgate.bench;

import org.jspecify.annotations.NullMarked;
