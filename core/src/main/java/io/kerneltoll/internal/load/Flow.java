package io.kerneltoll.internal.load;

import io.kerneltoll.internal.base.counter.Counts;
import java.time.Duration;
import java.util.Map;

/** Measures a closed loop that never pauses, one window at a time. */
final class Flow {
  private static final long GLANCE_NANOS = 200_000;

  private final RunningTurn load;

  /** What happened in one window, and its longest silence. */
  record Window(Tally tally, Counts timing) {}

  Flow(RunningTurn load) {
    this.load = load;
  }

  /**
   * Each end waits for the operations that are in flight, so all that are counted started after the
   * call, and a stall is counted whole.
   */
  Window measure(Duration leadIn, Duration length, int types) {
    pass(leadIn);
    Book book = new Book(types, load.now());
    load.recordIn(book);
    pass(length);
    load.recordIn(null);
    long elapsed = Math.max(1, load.now() - book.opened);
    Tally sum = book.tally();
    return new Window(
        new Tally(
            sum.types(), elapsed, sum.timeline(), load.takeProblem(), load.stopped(), Map.of()),
        book.silence());
  }

  private void pass(Duration length) {
    long end = load.now() + length.toNanos();
    for (long now = load.now(); now < end && !load.stopped(); now = load.now()) {
      load.rest(end - now);
    }
    long since = load.now();
    while (load.awaits(since) && !load.stopped()) {
      load.rest(Math.max(GLANCE_NANOS, (load.now() - since) / 4));
    }
  }
}
