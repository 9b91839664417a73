/** The Java SDK. Start at {@link dev.tickgate.client.Tickgate}. It needs nothing but the JDK. */
@NullMarked
package dev.tickgate.client;

import org.jspecify.annotations.NullMarked;
