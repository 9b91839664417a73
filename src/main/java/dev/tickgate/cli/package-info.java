/** The commands, and the only place where the parts are wired together. */
@NullMarked
package dev.tickgate.cli;

import org.jspecify.annotations.NullMarked;
