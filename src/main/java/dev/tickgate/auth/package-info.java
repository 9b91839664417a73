/** Tickets: what lets a player in. */
@NullMarked
package dev.tickgate.auth;

import org.jspecify.annotations.NullMarked;
