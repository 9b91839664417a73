package dev.tickgate.bench;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Recorder;

/** What all players of a run have measured. Thread-safe. */
final class BenchCounts {
  final Recorder jitterMicros = new Recorder(3);
  final Recorder inputToFrameMicros = new Recorder(3);
  final Recorder commandLagMicros = new Recorder(3);
  final LongAdder frames = new LongAdder();
  final LongAdder mismatches = new LongAdder();
  final LongAdder droppedInputs = new LongAdder();
  final LongAdder reconnects = new LongAdder();
  final AtomicInteger opened = new AtomicInteger();
  final AtomicInteger playing = new AtomicInteger();
  final AtomicInteger onUdp = new AtomicInteger();
  final AtomicInteger finished = new AtomicInteger();

  /** Completes with the first reason why the run cannot go on. */
  final CompletableFuture<String> fault = new CompletableFuture<>();
}
