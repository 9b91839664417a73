package dev.tickgate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** Turns a YAML file and the environment into {@link Settings}. */
public final class SettingsReader {

  private SettingsReader() {}

  /** Without a file, gives the defaults under the environment. */
  public static Settings read(@Nullable Path file, Map<String, String> environment)
      throws SettingsException {
    return parse(sourceOf(file, environment), file == null ? new byte[0] : load(file));
  }

  /** Returns every key with the value that it comes to. Secrets are left out. */
  public static Map<String, String> describe(@Nullable Path file, Map<String, String> environment)
      throws SettingsException {
    Section.Source source = sourceOf(file, environment);
    parse(source, file == null ? new byte[0] : load(file));
    return source.effective();
  }

  public static Settings parse(String fileName, byte[] yaml, Map<String, String> environment)
      throws SettingsException {
    return parse(new Section.Source(fileName, environment), yaml);
  }

  private static Section.Source sourceOf(@Nullable Path file, Map<String, String> environment) {
    return new Section.Source(file == null ? "default settings" : file.toString(), environment);
  }

  private static Settings parse(Section.Source source, byte[] yaml) throws SettingsException {
    Section root = new Section(source, "", compose(source.file(), yaml));
    Settings settings = Schema.settings(root);
    List<String> warnings = new ArrayList<>(settings.warnings());
    source.environment().reportUnknown(root.knownKeys(), source.problems(), warnings);
    if (!source.problems().isEmpty()) {
      throw new SettingsException(String.join("\n", source.problems()));
    }
    return settings.withWarnings(warnings);
  }

  static byte[] load(Path file) throws SettingsException {
    return SmallFile.read(file, "a settings file");
  }

  private static @Nullable Node compose(String fileName, byte[] yaml) throws SettingsException {
    try {
      return new Compose(LoadSettings.builder().build())
          .composeInputStream(new ByteArrayInputStream(yaml))
          .orElse(null);
    } catch (MarkedYamlEngineException e) {
      // Not the library's own message: it quotes the line, which may hold a secret.
      String line = e.getProblemMark().map(mark -> ":" + (mark.getLine() + 1)).orElse("");
      String problem = e.getProblem().replaceFirst("(undefined (alias|tag handle)) .*", "$1");
      String hint =
          new String(yaml, UTF_8).contains("\u00a0")
              ? "; the file has no-break spaces (U+00A0), which YAML does not take for spaces"
              : "";
      throw new SettingsException(fileName + line + ": not valid YAML: " + problem + hint);
    } catch (YamlEngineException e) {
      throw new SettingsException(
          fileName
              + (e.getCause() instanceof CharacterCodingException
                  ? ": is not UTF-8 text; save it as UTF-8"
                  : ": not valid YAML: " + e.getMessage()));
    } catch (StackOverflowError e) {
      throw new SettingsException(fileName + ": not valid YAML: nested too deeply");
    }
  }
}
