package dev.tickgate.config;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The web origins whose pages may open a WebSocket. Without any, all may. */
public record Origins(List<String> allowed) {
  private static final Pattern ORIGIN =
      Pattern.compile("[a-z][a-z0-9+.-]*://(\\*\\.)?([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?");

  /** Gives the form that a browser sends. */
  static String parse(String text) throws BadValue {
    String origin =
        text.toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(http://.*):80$", "$1")
            .replaceFirst("^(https://.*):443$", "$1");
    if (!origin.equals("*") && !origin.equals("null") && !ORIGIN.matcher(origin).matches()) {
      throw new BadValue(
          "is not an origin such as https://game.example or https://*.game.example:8443, without a path");
    }
    return origin;
  }

  /** A client that sends no origin is no web page, and could send any that it liked. */
  public boolean allow(@Nullable String origin) {
    if (origin == null || allowed.isEmpty()) {
      return true;
    }
    String sent = origin.toLowerCase(Locale.ROOT);
    return allowed.stream().anyMatch(pattern -> matches(pattern, sent));
  }

  private static boolean matches(String pattern, String origin) {
    int star = pattern.indexOf('*');
    return star < 0
        ? pattern.equals(origin)
        : origin.startsWith(pattern.substring(0, star))
            && origin.endsWith(pattern.substring(star + 1));
  }
}
