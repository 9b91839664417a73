package dev.tickgate.host;

import java.util.concurrent.CompletionException;

/** Puts a failed future into words. */
final class Failures {
  private Failures() {}

  static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    return (failure instanceof CompletionException && cause != null ? cause : failure).toString();
  }
}
