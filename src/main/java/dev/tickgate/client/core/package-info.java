/** The SDK's rules, without clock, thread or socket. Not public API. */
@NullMarked
package dev.tickgate.client.core;

import org.jspecify.annotations.NullMarked;
