/** The operator's port: health and metrics. */
@NullMarked
package dev.tickgate.admin;

import org.jspecify.annotations.NullMarked;
