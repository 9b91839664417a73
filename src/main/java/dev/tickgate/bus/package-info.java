/** What gateways and hosts send each other, and the event loop that each runs on. */
@NullMarked
package dev.tickgate.bus;

import org.jspecify.annotations.NullMarked;
