package dev.tickgate.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.config.Settings;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The backend's address for webhooks, which it signs after the Standard Webhooks convention. */
public final class WebhookEndpoint {
  private static final String ALGORITHM = "HmacSHA256";

  private final Settings.Webhooks settings;
  private final InstantSource clock;
  // The JDK's client has threads of its own, so no look-up or handshake runs on an event loop.
  private final HttpClient http;

  public WebhookEndpoint(Settings.Webhooks settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
    this.http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofNanos(settings.timeoutNanos()))
            .build();
  }

  /** Completes within the timeout, and normally only for a status of 2xx. Never blocks. */
  public CompletableFuture<?> post(String id, byte[] body) {
    String timestamp = String.valueOf(clock.instant().getEpochSecond());
    HttpRequest request =
        HttpRequest.newBuilder(requireNonNull(settings.url()))
            .header("Content-Type", "application/json")
            .header("User-Agent", "Tickgate")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header(
                "webhook-signature",
                settings.keys().stream()
                    .map(key -> "v1," + sign(key, id + "." + timestamp + ".", body))
                    .collect(Collectors.joining(" ")))
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    CompletableFuture<HttpResponse<Void>> exchange =
        http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    // A request's own timeout would not cover a body that never ends.
    return exchange
        .thenAccept(WebhookEndpoint::requireSuccess)
        .orTimeout(settings.timeoutNanos(), NANOSECONDS)
        .whenComplete((done, failure) -> exchange.cancel(true));
  }

  private static void requireSuccess(HttpResponse<Void> response) {
    if (response.statusCode() / 100 != 2) {
      throw new CompletionException(
          new IOException("the endpoint answered with status " + response.statusCode()));
    }
  }

  private static String sign(String base64Key, String prefix, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(Base64.getDecoder().decode(base64Key), ALGORITHM));
      mac.update(prefix.getBytes(UTF_8));
      return Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has " + ALGORITHM, e);
    }
  }
}
