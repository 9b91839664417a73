package dev.tickgate.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The outcome of a {@link Command}: an HTTP status, with a result or else a sentence. */
public record Answer(int status, byte[] body) {
  public static Answer of(int status, String text) {
    return new Answer(status, text.getBytes(UTF_8));
  }

  public boolean isSuccess() {
    return status < 300;
  }

  public String text() {
    return new String(body, UTF_8);
  }
}
