package dev.tickgate.config;

/** The settings cannot be used. Each line of the message names a place, a key and a cause. */
public final class SettingsException extends Exception {
  public SettingsException(String message) {
    super(message);
  }
}
