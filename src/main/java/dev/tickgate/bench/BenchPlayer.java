package dev.tickgate.bench;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.client.MatchState;
import dev.tickgate.client.Transport;
import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.CoreEvent;
import dev.tickgate.client.core.CoreOptions;
import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Nanos;
import io.vertx.core.Vertx;
import java.util.SplittableRandom;
import java.util.function.ObjLongConsumer;

/** Plays one seat: a timestamped command in every input. Runs on its room's event loop. */
final class BenchPlayer {
  private static final long ORIGIN_NANOS = System.nanoTime();

  private final BenchPlan plan;
  private final BenchCounts tally;
  private final FrameComparer comparer;
  private final Vertx vertx;
  private final ClientCore core;
  private final CommandTimes commands;
  private long timerNanos = NEVER;
  private long timer = -1;
  private long lastFrameNanos = NEVER;
  private boolean onUdp;
  private boolean checked;
  private boolean counted;

  BenchPlayer(
      BenchPlan plan,
      CoreOptions options,
      VertxNetwork.Clients clients,
      FrameComparer comparer,
      BenchCounts tally) {
    this.plan = plan;
    this.tally = tally;
    this.comparer = comparer;
    this.commands = new CommandTimes(tally, plan.inputBytes());
    this.vertx = clients.context().owner();
    this.core =
        new ClientCore(
            options,
            new VertxNetwork(clients, this::drive),
            new SplittableRandom()::nextLong,
            nowNanos());
  }

  void start() {
    drive(ClientCore::advance);
  }

  void leave() {
    drive(ClientCore::leave);
  }

  private void drive(ObjLongConsumer<ClientCore> event) {
    long nowNanos = nowNanos();
    sendCommand(nowNanos);
    event.accept(core, nowNanos);
    for (CoreEvent happened = core.nextEvent(); happened != null; happened = core.nextEvent()) {
      onEvent(happened);
    }
    for (Frame frame : core.poll(nowNanos)) {
      onFrame(frame, nowNanos);
    }
    sendCommand(nowNanos);
    commands.noteIfLeft(core, nowNanos);
    if (core.isFinished() && !counted) {
      counted = true;
      tally.finished.incrementAndGet();
    }
    setTimer(nowNanos);
  }

  private void sendCommand(long nowNanos) {
    if (checked && core.state() == MatchState.PLAYING && !tally.fault.isDone()) {
      commands.sendIfDue(core, nowNanos);
    }
  }

  private void onEvent(CoreEvent event) {
    if (event instanceof CoreEvent.Dropped && core.state() != MatchState.CLOSED) {
      tally.droppedInputs.increment();
    } else if (event instanceof CoreEvent.StateChanged changed) {
      switch (changed.state()) {
        case WAITING, PLAYING -> checkProfile();
        case RECONNECTING -> tally.reconnects.increment();
        case FAILED ->
            core.failure()
                .ifPresent(
                    f ->
                        tally.fault.complete((f.code() == null ? "" : f.code() + ": ") + f.text()));
        case ENDED ->
            tally.fault.complete("a match ended early: " + core.endReason().orElseThrow());
        case CONNECTING, CLOSED -> {}
      }
    }
  }

  private void checkProfile() {
    if (checked) {
      return;
    }
    checked = true;
    Welcome welcome = core.welcome();
    String profile = "profile '" + plan.profile() + "' ";
    if (plan.tickRate() != null
        && Math.round(plan.tickRate() * 1000) != welcome.tickRateMilliHz()) {
      tally.fault.complete(
          profile
              + "runs at "
              + welcome.tickRateMilliHz() / 1000.0
              + " Hz, not "
              + plan.tickRate());
    } else if (plan.players() > welcome.maxPlayers()) {
      tally.fault.complete(
          profile + "seats " + welcome.maxPlayers() + " players, not " + plan.players());
    } else if (plan.inputBytes() > welcome.maxInputBytes()) {
      tally.fault.complete(
          profile
              + "takes inputs of "
              + welcome.maxInputBytes()
              + " bytes, not "
              + plan.inputBytes());
    }
  }

  private void onFrame(Frame frame, long nowNanos) {
    comparer.check(frame);
    tally.frames.increment();
    if (lastFrameNanos == NEVER) {
      tally.playing.incrementAndGet();
    } else {
      long periodNanos = Nanos.ofFrames(1, core.welcome().tickRateMilliHz());
      tally.jitterMicros.recordValue(Math.abs(nowNanos - lastFrameNanos - periodNanos) / 1000);
    }
    lastFrameNanos = nowNanos;
    if (plan.udp() && onUdp != (core.linkStats().transport() == Transport.UDP)) {
      onUdp = !onUdp;
      tally.onUdp.addAndGet(onUdp ? 1 : -1);
    }
    for (Entry entry : frame.entries()) {
      if (entry.isInput()
          && entry.slot() == core.welcome().slot()
          && entry.payload().length >= Long.BYTES) {
        commands.onLanded(entry.payload(), nowNanos);
      }
    }
  }

  private void setTimer(long nowNanos) {
    long deadlineNanos = core.nextDeadlineNanos();
    if (deadlineNanos < timerNanos) {
      vertx.cancelTimer(timer);
      timerNanos = deadlineNanos;
      timer =
          vertx.setTimer(
              1 + Math.max(0, NANOSECONDS.toMillis(deadlineNanos - nowNanos)),
              fired -> {
                timerNanos = NEVER;
                drive(ClientCore::advance);
              });
    }
  }

  private static long nowNanos() {
    return System.nanoTime() - ORIGIN_NANOS;
  }
}
