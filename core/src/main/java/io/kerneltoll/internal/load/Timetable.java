package io.kerneltoll.internal.load;

import io.kerneltoll.internal.spec.Arrivals;
import org.jspecify.annotations.Nullable;

/**
 * When one loader's operations are due within a turn, and which of them count. Times are
 * nanoseconds since the turn began; {@code k} numbers this loader's operations from 0.
 */
final class Timetable {
  /** How long an open loop keeps sending a backlog after its end. The rest is unsent. */
  private static final long GRACE_NANOS = 2_000_000_000L;

  private final Turn turn;
  private final Share share;
  private final long leadIn;
  private final long end;
  private final long firstMeasured;
  private final long total;
  private final long lastStart;
  private final @Nullable PoissonTimes random;

  /** The seed is that of random arrivals. */
  Timetable(Turn turn, Share share, long seed) {
    this.turn = turn;
    this.share = share;
    leadIn = turn.leadIn().toNanos();
    end = leadIn + turn.duration().toNanos();
    boolean counted = turn.operations() > 0;
    firstMeasured = open() ? dueBefore(leadIn) : 0;
    total =
        counted
            ? turn.operations()
            : open() ? Math.max(firstMeasured + 1, dueBefore(end)) : Long.MAX_VALUE;
    lastStart = counted ? Long.MAX_VALUE : open() ? end + GRACE_NANOS : end;
    random =
        open() && turn.arrivals() == Arrivals.POISSON
            ? new PoissonTimes(seed, share.count(firstMeasured), share.count(total))
            : null;
  }

  private long dueBefore(long nanos) {
    return (long) Math.ceil(nanos / 1e9 * turn.rate() - 1e-6);
  }

  boolean open() {
    return turn.rate() > 0;
  }

  /** How many this loader is to make, lead-in included; huge in a timed closed loop. */
  long planned() {
    return share.count(total);
  }

  /** How many of them count, or 0 if that is not known beforehand. */
  long plannedMeasured() {
    return total == Long.MAX_VALUE ? 0 : planned() - share.count(firstMeasured);
  }

  boolean mayStart(long now) {
    return now < lastStart;
  }

  /** In an open loop, the intended start. */
  long due(long k) {
    if (!open()) {
      return 0;
    }
    return (long)
        ((random == null ? share.position(k) : random.place(k) * share.of()) * 1e9 / turn.rate());
  }

  /**
   * An open loop goes by the intended start. A closed one goes by the end, so a stall in the drain
   * is kept.
   */
  boolean measured(long k, long ended) {
    return open() ? share.position(k) >= firstMeasured : ended >= leadIn;
  }

  long sinceLeadIn(long now) {
    return now - leadIn;
  }

  /**
   * The time that the measured operations took up. An open loop that sent on time took just the
   * time planned, however slow the answers were. A closed one counts from the lead-in's last
   * answer, since the operation that was then under way is counted whole.
   */
  long elapsed(long lastDiscarded, long lastSent, long lastEnded) {
    if (open()) {
      double gap = 1e9 / turn.rate();
      return (long) Math.max((total - firstMeasured) * gap, lastSent + gap - firstMeasured * gap);
    }
    return Math.max(1, Math.max(end, lastEnded) - lastDiscarded);
  }
}
