package io.kerneltoll.internal.load;

import io.kerneltoll.internal.base.counter.Counts;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Where the outcomes of a stretch of load are written, from any thread. */
final class Book {
  private static final int RECORDERS = 8;

  /** When the stretch began, in the time of its turn. */
  final long opened;

  private final Recorder[] recorders = new Recorder[RECORDERS];
  private final AtomicLong lastAnswer;
  private final LongAccumulator silence = new LongAccumulator(Math::max, 0);

  Book(int types, long opened) {
    this.opened = opened;
    lastAnswer = new AtomicLong(opened);
    Arrays.setAll(recorders, i -> new Recorder(types));
  }

  /** The calling thread's. */
  Recorder recorder() {
    return recorders[System.identityHashCode(Thread.currentThread()) & (RECORDERS - 1)];
  }

  void answered(long now) {
    silence.accumulate(now - lastAnswer.getAndSet(now));
  }

  /** The longest time without an answer on any lane. */
  Counts silence() {
    return new Counts(Map.of(Counts.SILENCE, silence.get() / 1e3), Map.of());
  }

  long sum(ToLongFunction<Recorder> count) {
    long sum = 0;
    for (Recorder recorder : recorders) {
      sum += count.applyAsLong(recorder);
    }
    return sum;
  }

  Tally tally() {
    return Stream.of(recorders).map(Recorder::tally).reduce(Tally.NONE, Tally::beside);
  }
}
