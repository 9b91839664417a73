/** Serves the pages that the jar holds. */
@NullMarked
package dev.tickgate.web;

import org.jspecify.annotations.NullMarked;
