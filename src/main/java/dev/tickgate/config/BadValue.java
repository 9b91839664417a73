package dev.tickgate.config;

/** A value is not of its key's kind. The message finishes a sentence that begins with the value. */
final class BadValue extends Exception {
  BadValue(String message) {
    super(message, null, false, false);
  }
}
