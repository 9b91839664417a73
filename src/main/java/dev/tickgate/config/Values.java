package dev.tickgate.config;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the kinds of value that settings have, in the ways that people write them. */
public final class Values {
  private static final String NUMBER = "\\d{1,15}(?:\\.\\d{0,12})?|\\.\\d{1,12}";
  private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:" + NUMBER + ")");
  private static final Pattern QUANTITY = Pattern.compile("\\s*(" + NUMBER + ")\\s*([a-z]+)");
  private static final Map<String, Long> NANOS_PER_UNIT =
      Map.of(
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "sec",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "min",
          60_000_000_000L,
          "h",
          3_600_000_000_000L,
          "d",
          86_400_000_000_000L);
  private static final Map<String, Long> BYTES_PER_UNIT =
      Map.of(
          "b",
          1L,
          "kb",
          1_000L,
          "mb",
          1_000_000L,
          "gb",
          1_000_000_000L,
          "kib",
          1L << 10,
          "mib",
          1L << 20,
          "gib",
          1L << 30,
          "ki",
          1L << 10,
          "mi",
          1L << 20,
          "gi",
          1L << 30);

  private Values() {}

  /** Reads a span such as {@code 30s} for the command line. */
  public static Duration parseDuration(String text) {
    try {
      return Duration.ofNanos(durationNanos(text, "0s", "3650d"));
    } catch (BadValue e) {
      throw new IllegalArgumentException("'" + text + "' " + e.getMessage(), e);
    }
  }

  /** Writes a span as a setting would give it. */
  public static String formatDuration(long nanos) {
    if (nanos == NEVER) {
      return "never";
    }
    for (String unit : List.of("h", "m", "s")) {
      long size = requireNonNull(NANOS_PER_UNIT.get(unit));
      if (nanos >= size && nanos % size == 0) {
        return nanos / size + unit;
      }
    }
    return BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString() + "ms";
  }

  static BigDecimal decimal(String text, long min, long max) throws BadValue {
    if (!DECIMAL.matcher(text).matches()) {
      throw new BadValue(
          text.contains(",")
              ? "is not a number: write decimals with a point, and no separator between thousands"
              : "is not a number");
    }
    BigDecimal value = new BigDecimal(text);
    if (isOutside(value, BigDecimal.valueOf(min), BigDecimal.valueOf(max))) {
      throw outOfRange(min, max);
    }
    return value;
  }

  static int integer(String text, int min, int max) throws BadValue {
    BigDecimal value = decimal(text, min, max);
    if (value.stripTrailingZeros().scale() > 0) {
      throw new BadValue("is not a whole number");
    }
    return value.intValue();
  }

  static boolean bool(String text) throws BadValue {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new BadValue("is neither true nor false");
    };
  }

  static <E extends Enum<E>> E choice(String text, Class<E> type) throws BadValue {
    List<String> names = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (constant.name().equalsIgnoreCase(text)) {
        return constant;
      }
      names.add(constant.name().toLowerCase(Locale.ROOT));
    }
    throw new BadValue("is not one of: " + String.join(", ", names));
  }

  static long durationNanos(String text, String min, String max) throws BadValue {
    BigDecimal nanos = duration(text);
    if (isOutside(nanos, duration(min), duration(max))) {
      throw outOfRange(min, max);
    }
    return nanos.longValue();
  }

  static long size(String text, String min, String max) throws BadValue {
    BigDecimal bytes = size(text);
    if (isOutside(bytes, size(min), size(max))) {
      throw outOfRange(min, max);
    }
    return bytes.longValue();
  }

  private static BigDecimal size(String text) throws BadValue {
    return DECIMAL.matcher(text).matches()
        ? new BigDecimal(text)
        : quantity(text, BYTES_PER_UNIT, "is not a size such as 1024, 64KiB or 256MiB");
  }

  private static BigDecimal duration(String text) throws BadValue {
    if (!DECIMAL.matcher(text).matches()) {
      return quantity(text, NANOS_PER_UNIT, "is not a duration such as 500ms, 0.5s or 10m");
    }
    if (new BigDecimal(text).signum() != 0) {
      throw new BadValue("has no unit: write " + text + "ms or " + text + "s");
    }
    return BigDecimal.ZERO;
  }

  /** Adds up parts such as those of {@code 1m30s}. */
  private static BigDecimal quantity(String text, Map<String, Long> units, String otherwise)
      throws BadValue {
    String lowerCase = text.toLowerCase(Locale.ROOT);
    Matcher part = QUANTITY.matcher(lowerCase);
    BigDecimal total = BigDecimal.ZERO;
    int position = 0;
    do {
      Long unit =
          part.region(position, lowerCase.length()).lookingAt() ? units.get(part.group(2)) : null;
      if (unit == null) {
        throw new BadValue(otherwise);
      }
      total = total.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
      position = part.end();
    } while (position < lowerCase.length());
    return total;
  }

  private static boolean isOutside(BigDecimal value, BigDecimal min, BigDecimal max) {
    return value.compareTo(min) < 0 || value.compareTo(max) > 0;
  }

  private static BadValue outOfRange(Object min, Object max) {
    return new BadValue("is out of range: it must be from " + min + " to " + max);
  }
}
