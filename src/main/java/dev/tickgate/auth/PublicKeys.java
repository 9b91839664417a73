package dev.tickgate.auth;

import dev.tickgate.config.SettingsException;
import dev.tickgate.config.WatchedFiles;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.impl.jose.JWK;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The keys of a JWK set, by {@code kid}. */
public record PublicKeys(Map<String, JWTAuth> byId) {
  public static final PublicKeys NONE = new PublicKeys(Map.of());

  private static final Map<String, String> ALGORITHM_OF_CURVE =
      Map.of(
          "P-256", "ES256", "P-384", "ES384", "P-521", "ES512", "Ed25519", "EdDSA", "Ed448",
          "EdDSA");

  public static WatchedFiles<PublicKeys> watch(Path file) throws SettingsException {
    return new WatchedFiles<>("a JWK set", List.of(file), texts -> parse(file, texts.get(0)));
  }

  private static PublicKeys parse(Path file, String text) throws SettingsException {
    Map<String, JWTAuth> byId = new HashMap<>();
    for (JsonObject key : keysIn(file, text)) {
      if (!(key.getValue("kid") instanceof String id)) {
        throw new SettingsException(file + ": every key needs a 'kid'");
      }
      String place = file + ": key '" + id + "' ";
      if (key.containsKey("d")
          || !List.of("RSA", "EC", "OKP").contains(String.valueOf(key.getValue("kty")))) {
        throw new SettingsException(place + "is not a public RSA, EC or OKP key");
      }
      if (!"enc".equals(key.getValue("use")) && byId.put(id, verifier(key, place)) != null) {
        throw new SettingsException(place + "is there twice");
      }
    }
    if (byId.isEmpty()) {
      throw new SettingsException(file + ": holds no key for signatures");
    }
    return new PublicKeys(Map.copyOf(byId));
  }

  private static List<JsonObject> keysIn(Path file, String text) throws SettingsException {
    try {
      if (new JsonObject(text).getValue("keys") instanceof JsonArray keys) {
        return keys.stream().map(JsonObject.class::cast).filter(Objects::nonNull).toList();
      }
    } catch (DecodeException | ClassCastException e) {
      // Told below, and not in the library's words, which would quote a private key put here by
      // mistake.
    }
    throw new SettingsException(
        file + ": is not a JWK set, which is JSON of the form {\"keys\": [{…}]}");
  }

  private static JWTAuth verifier(JsonObject key, String place) throws SettingsException {
    JsonObject jwk = key.copy().put("use", "sig");
    if (!jwk.containsKey("alg")) {
      jwk.put("alg", ALGORITHM_OF_CURVE.getOrDefault(String.valueOf(jwk.getValue("crv")), "RS256"));
    }
    try {
      // Without a usable key the library would take tokens that are not signed at all.
      if (new JWK(jwk).publicKey() == null) {
        throw new SettingsException(place + "lacks the numbers of a public key");
      }
      return Tickets.provider(new JWTAuthOptions().addJwk(jwk));
    } catch (RuntimeException e) {
      throw new SettingsException(place + "cannot be used: " + e.getMessage());
    }
  }
}
