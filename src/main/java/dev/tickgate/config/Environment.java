package dev.tickgate.config;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code TICKGATE_} variables, which override keys. Case and underscores do not matter. */
final class Environment {
  private static final String PREFIX = "TICKGATE_";
  // Kubernetes sets these for each Service, and ours have names such as tickgate and
  // tickgate-cluster.
  private static final Pattern SERVICE_LINK_NAME =
      Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)(_.+)?)");
  private static final Pattern SERVICE_LINK_VALUE = Pattern.compile("(tcp|udp|sctp)://.*");

  record Variable(String name, String value) {}

  private final Map<String, Variable> byKey = new TreeMap<>();
  private final Map<String, String> askedNames = new LinkedHashMap<>();

  Environment(Map<String, String> variables) {
    new TreeMap<>(variables)
        .forEach(
            (name, value) -> {
              boolean serviceLink =
                  SERVICE_LINK_NAME.matcher(name).matches()
                      || (name.endsWith("_PORT") && SERVICE_LINK_VALUE.matcher(value).matches());
              if (name.startsWith(PREFIX) && !serviceLink && !value.isBlank()) {
                byKey.put(fold(name), new Variable(name, value));
              }
            });
  }

  /** Returns the usual spelling of a key's variable. */
  static String nameOf(String path) {
    return PREFIX
        + path.replaceAll("(?<=[a-z])(?=[A-Z])|[^\\p{L}\\p{N}]", "_").toUpperCase(Locale.ROOT);
  }

  @Nullable Variable override(String path) {
    String name = nameOf(path);
    askedNames.put(fold(name), name);
    return byKey.get(fold(name));
  }

  /**
   * A variable that hits no key is a problem if it names a section. Otherwise it may not be ours.
   */
  void reportUnknown(Collection<String> sections, List<String> problems, List<String> warnings) {
    byKey.forEach(
        (key, variable) -> {
          boolean ours =
              sections.stream()
                  .anyMatch(section -> variable.name().startsWith(nameOf(section) + "_"));
          if (!askedNames.containsKey(key)) {
            (ours ? problems : warnings)
                .add(
                    "environment variable "
                        + variable.name()
                        + ": no such setting; did you mean "
                        + Spelling.nearest(variable.name(), askedNames.values())
                        + "?");
          }
        });
  }

  private static String fold(String name) {
    return name.replace("_", "").toUpperCase(Locale.ROOT);
  }
}
