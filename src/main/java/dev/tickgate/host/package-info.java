/** Runs rooms on an event loop: their timers, their commits and their mail. */
@NullMarked
package dev.tickgate.host;

import org.jspecify.annotations.NullMarked;
