/** Posts webhooks. */
@NullMarked
package dev.tickgate.webhook;

import org.jspecify.annotations.NullMarked;
