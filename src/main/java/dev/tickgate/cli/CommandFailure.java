package dev.tickgate.cli;

/** A command cannot do its job, for a cause that the message gives in plain words. */
public final class CommandFailure extends Exception {
  CommandFailure(String message) {
    super(message);
  }
}
