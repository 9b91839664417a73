/** The admin port: health, metrics, the API and the console. */
@NullMarked
package dev.tickgate.admin;

import org.jspecify.annotations.NullMarked;
