package dev.tickgate.admin;

import dev.tickgate.config.Settings;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Serves the admin routes. */
public final class AdminVerticle extends VerticleBase {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final int IDLE_SECONDS = 75;

  private final Settings.Listen listen;
  private final Supplier<Optional<String>> unreadyBecause;
  private final Callable<String> scrape;
  private volatile int port;

  public AdminVerticle(
      Settings.Listen listen, Supplier<Optional<String>> unreadyBecause, Callable<String> scrape) {
    this.listen = listen;
    this.unreadyBecause = unreadyBecause;
    this.scrape = scrape;
  }

  /** Returns the port that was bound. */
  public int port() {
    return port;
  }

  @Override
  public Future<?> start() {
    Router router = Router.router(vertx);
    read(router, "/health/live", request -> answer(request, 200, TEXT, "live\n"));
    read(
        router,
        "/health/ready",
        request ->
            unreadyBecause
                .get()
                .ifPresentOrElse(
                    cause -> answer(request, 503, TEXT, "not ready: " + cause + "\n"),
                    () -> answer(request, 200, TEXT, "ready\n")));
    // A scrape takes locks and reads files under /proc, so it stays off the event loop.
    read(
        router,
        "/metrics",
        request ->
            vertx
                .executeBlocking(scrape)
                .onSuccess(text -> answer(request, 200, PROMETHEUS_TEXT, text))
                .onFailure(request::fail));
    return vertx
        .createHttpServer(new HttpServerOptions().setIdleTimeout(IDLE_SECONDS))
        .requestHandler(router)
        .exceptionHandler(failure -> {})
        .listen(listen.adminPort(), listen.host())
        .map(HttpServer::actualPort)
        .onSuccess(bound -> port = bound);
  }

  private static void read(Router router, String path, Handler<RoutingContext> handler) {
    router.get(path).method(HttpMethod.HEAD).handler(handler);
  }

  private static void answer(RoutingContext request, int status, String type, String body) {
    request.response().setStatusCode(status).putHeader("Content-Type", type).end(body);
  }
}
