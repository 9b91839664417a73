package dev.tickgate.admin;

import dev.tickgate.auth.Tickets;
import dev.tickgate.bus.MailboxVerticle;
import dev.tickgate.config.Settings;
import dev.tickgate.web.Listening;
import dev.tickgate.web.Site;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Serves the admin port: health, metrics, the API and the console. */
public final class AdminVerticle extends MailboxVerticle<Switchboard> {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final int IDLE_SECONDS = 75;

  /** What the routes need of the node. */
  public record Parts(
      Supplier<Settings> settings,
      Tickets tickets,
      Listening listening,
      Supplier<Optional<String>> unreadyBecause,
      Callable<String> scrape) {}

  private final Parts parts;
  private final List<Site> sites = List.of(Site.load("api"), Site.load("console"));
  private volatile int port;

  /** Blocks. */
  public AdminVerticle(String address, dev.tickgate.bus.Router rooms, Parts parts) {
    super(address, loop -> new Switchboard(loop, rooms));
    this.parts = parts;
  }

  /** Returns the port that was bound. */
  public int port() {
    return port;
  }

  @Override
  public Future<?> start() {
    return super.start().compose(started -> listen());
  }

  private Future<?> listen() {
    Settings.Listen listen = parts.settings().get().listen();
    HttpServerOptions options =
        new HttpServerOptions().setIdleTimeout(IDLE_SECONDS).setHttp2ClearTextEnabled(false);
    return vertx
        .createHttpServer(parts.listening().configure(Settings.Port.ADMIN, options))
        .requestHandler(routes())
        .exceptionHandler(failure -> {})
        .listen(listen.adminPort(), listen.host())
        .onSuccess(
            server -> {
              port = server.actualPort();
              parts.listening().follow(Settings.Port.ADMIN, server::updateSSLOptions);
            });
  }

  private Router routes() {
    Router router = Router.router(vertx);
    read(router, "/health/live", request -> answer(request, 200, TEXT, "live\n"));
    read(
        router,
        "/health/ready",
        request ->
            parts
                .unreadyBecause()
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
                .executeBlocking(parts.scrape())
                .onSuccess(text -> answer(request, 200, PROMETHEUS_TEXT, text))
                .onFailure(request::fail));
    new Api(mailbox(), parts.settings(), parts.tickets()).addTo(router);
    return router
        .errorHandler(
            400, request -> new Problem(400, "the request is malformed").sendTo(request.response()))
        .errorHandler(404, this::servePage)
        .errorHandler(
            405,
            request ->
                new Problem(405, "this route does not take that method; see /openapi.json")
                    .sendTo(request.response()));
  }

  private void servePage(RoutingContext request) {
    request.response().setStatusCode(200);
    if (sites.stream().noneMatch(site -> site.serve(request.request()))) {
      new Problem(404, "there is no such route; see /openapi.json").sendTo(request.response());
    }
  }

  private static void read(Router router, String path, Handler<RoutingContext> handler) {
    router.get(path).method(HttpMethod.HEAD).handler(handler);
  }

  private static void answer(RoutingContext request, int status, String type, String body) {
    request.response().setStatusCode(status).putHeader("Content-Type", type).end(body);
  }
}
