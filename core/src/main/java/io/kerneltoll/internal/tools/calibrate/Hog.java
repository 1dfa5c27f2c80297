package io.kerneltoll.internal.tools.calibrate;

import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * A noisy neighbour: one thread that burns a CPU and rests, each for a random time of up to two
 * seconds.
 */
public final class Hog implements AutoCloseable {
  private static final long LONGEST_NANOS = 2_000_000_000L;

  private final SplittableRandom random;
  private volatile boolean stopped;

  public Hog(long seed) {
    random = new SplittableRandom(seed);
  }

  public void start() {
    Thread thread = new Thread(this::run, "kerneltoll-hog");
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    while (!stopped) {
      long end = System.nanoTime() + random.nextLong(LONGEST_NANOS);
      while (!stopped && System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
      LockSupport.parkNanos(random.nextLong(LONGEST_NANOS));
    }
  }

  @Override
  public void close() {
    stopped = true;
  }
}
