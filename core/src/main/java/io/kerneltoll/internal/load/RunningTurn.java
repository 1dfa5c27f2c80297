package io.kerneltoll.internal.load;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.linux.Linux;
import io.kerneltoll.internal.base.text.Failures;
import io.kerneltoll.spi.Client;
import io.kerneltoll.spi.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One turn as it runs.
 *
 * <p>In a closed loop a lane starts its next operation from the callback of the last, with no
 * hand-over between threads. In an open loop the calling thread paces and takes any free lane.
 * Blocking lanes each loop on a thread of their own, and pace themselves.
 */
final class RunningTurn {
  private static final long CHECK_NANOS = 100_000_000;
  private static final int UNSENT_GROUPS = 1000;

  /** Lets a paced thread wake on time, without one wake-up for each of very many operations. */
  private static final Duration TIMER_SLACK = Duration.ofNanos(10_000);

  // The states of a lane.
  private static final int IDLE = 0;
  private static final int STARTING = 1;
  private static final int WAITING = 2;

  private final Clock clock;
  private final Timetable timetable;
  private final LongUnaryOperator index;
  private final List<String> operations;
  private final List<Flight> flights = new ArrayList<>();
  private final Book whole;
  private final Pulse pulse;
  private final Thread caller = Thread.currentThread();
  private final AtomicLong claimed = new AtomicLong();
  private final AtomicInteger busy = new AtomicInteger();
  private final Deque<Flight> free = new ConcurrentLinkedDeque<>();
  private final AtomicReference<@Nullable Problem> problem = new AtomicReference<>();
  private final long origin;
  private volatile @Nullable Book window;
  private volatile @Nullable Executor spare;
  private volatile long lastDiscarded;
  private volatile boolean stopped;
  private volatile boolean callerWaiting;

  private boolean abandoned;
  private long nextCheck;

  /** The function turns this loader's count of operations into the index that a lane gets. */
  RunningTurn(
      Clock clock,
      Timetable timetable,
      List<Client.Lane> lanes,
      List<String> operations,
      LongUnaryOperator index,
      Duration patience) {
    this.clock = clock;
    this.timetable = timetable;
    this.index = index;
    this.operations = operations;
    pulse = new Pulse(patience);
    lanes.forEach(lane -> flights.add(new Flight(lane)));
    whole = new Book(operations.size(), 0);
    origin = clock.nanos();
  }

  /** Nanoseconds since it began. */
  long now() {
    return clock.nanos() - origin;
  }

  /** Runs it to its end. Blocking lanes need an executor with a thread for each. */
  Tally run(@Nullable Executor threads) {
    if (threads == null && timetable.open()) {
      punctually(this::pace);
    } else {
      launch(threads);
    }
    drain();
    return tally();
  }

  private void launch(@Nullable Executor threads) {
    busy.set(flights.size());
    for (Flight flight : flights) {
      if (threads == null) {
        flight.loop(now());
      } else if (timetable.open()) {
        threads.execute(() -> punctually(() -> flight.loop(now())));
      } else {
        threads.execute(() -> flight.loop(now()));
      }
    }
  }

  private static void punctually(Runnable pacing) {
    Duration usual = Linux.setTimerSlack(TIMER_SLACK);
    try {
      pacing.run();
    } finally {
      Linux.setTimerSlack(usual);
    }
  }

  private void drain() {
    while (busy.get() > 0 && !abandoned) {
      await(() -> busy.get() == 0);
    }
  }

  /**
   * Starts a closed loop that runs until {@link #halt}, and is measured by a {@link Flow}.
   *
   * @param background takes over the lanes that answer at once, which would keep the caller
   */
  void flow(@Nullable Executor threads, Executor background) {
    spare = background;
    launch(threads);
  }

  /** Where outcomes are written from now on, besides the turn's own book; null for nowhere. */
  void recordIn(@Nullable Book book) {
    window = book;
  }

  /** Waits for at most this long, and sees whether the server still answers. */
  void rest(long nanos) {
    clock.park(Math.min(nanos, CHECK_NANOS));
    check(now());
  }

  /** Whether an operation that had been sent by this time is still in flight. */
  boolean awaits(long time) {
    return flights.stream().anyMatch(flight -> flight.state.get() != IDLE && flight.sent <= time);
  }

  /** The first problem since the last call. */
  @Nullable Problem takeProblem() {
    return problem.getAndSet(null);
  }

  boolean stopped() {
    return stopped;
  }

  /** Starts no more operations. */
  void stop() {
    stopped = true;
  }

  /** Ends a flowing load, and returns when it has drained. */
  void halt() {
    stop();
    drain();
  }

  /** How many indices it used up. */
  long used() {
    return Math.min(claimed.get(), timetable.planned());
  }

  /** Successes, lead-in included. */
  long everyOk() {
    return sum(Recorder::everyOk);
  }

  /**
   * In an open loop, how late requests left and how long their answers took, in all. In a closed
   * one, the longest silence.
   */
  Counts timing() {
    return timetable.open()
        ? new Counts(
            Map.of(
                Counts.LATE, sum(Recorder::lateNanos) / 1e3,
                Counts.ANSWER, sum(Recorder::answerNanos) / 1e3),
            Map.of())
        : whole.silence();
  }

  private long sum(ToLongFunction<Recorder> count) {
    return whole.sum(count);
  }

  private void pace() {
    free.addAll(flights);
    while (claimed.get() < timetable.planned() && !stopped) {
      long now = now();
      long due = timetable.due(claimed.get());
      long early = due - now;
      if (!timetable.mayStart(now)) {
        return;
      } else if (early > 0) {
        clock.park(Math.min(early, CHECK_NANOS));
      } else if (free.isEmpty()) {
        await(() -> !free.isEmpty());
      } else {
        busy.incrementAndGet();
        Flight flight = free.pop();
        flight.paced = true;
        if (flight.start(claimed.getAndIncrement(), due, now)) {
          flight.retire();
        }
      }
      check(now);
    }
  }

  private void await(BooleanSupplier done) {
    callerWaiting = true;
    if (!done.getAsBoolean()) {
      clock.park(CHECK_NANOS);
    }
    callerWaiting = false;
    check(now());
  }

  private void check(long now) {
    if (now < nextCheck) {
      return;
    }
    nextCheck = now + CHECK_NANOS;
    boolean inFlight =
        busy.get() > 0 && flights.stream().anyMatch(flight -> flight.state.get() != IDLE);
    pulse.take(now, everyOk(), sum(Recorder::everyFailure), inFlight);
    if (pulse.hopeless() || pulse.silent()) {
      stopped = true;
    }
    if (pulse.silent()) {
      abandoned = true;
      flights.forEach(flight -> flight.timedOut(0));
    }
  }

  private Tally tally() {
    Tally sum = whole.tally();
    long unsent =
        timetable.plannedMeasured() - sum.types().stream().mapToLong(Outcomes::attempted).sum();
    Recorder backlog = new Recorder(operations.size());
    long now = now();
    long group = Math.max(1, unsent / UNSENT_GROUPS);
    for (long done = 0; done < unsent; done += group) {
      backlog.recordUnsent(
          timetable.open() ? now - timetable.due(timetable.planned() - 1 - done) : 0,
          Math.min(group, unsent - done));
    }
    sum = sum.beside(backlog.tally());
    long lastSent = flights.stream().mapToLong(flight -> flight.sent).max().orElse(0);
    long lastEnded = flights.stream().mapToLong(flight -> flight.ended).max().orElse(0);
    return new Tally(
        sum.types(),
        timetable.elapsed(lastDiscarded, lastSent, lastEnded),
        sum.timeline(),
        problem.get(),
        stopped,
        Map.of());
  }

  /** A lane and the one operation on it. Its state variable publishes its other fields. */
  private final class Flight implements Outcome {
    private final Client.Lane lane;
    private final AtomicInteger state = new AtomicInteger();
    private final AtomicBoolean owed = new AtomicBoolean();
    private boolean paced;
    private long k;
    private long due;
    private long sent;
    private long ended;

    Flight(Client.Lane lane) {
      this.lane = lane;
    }

    /**
     * Starts operations until one is left in flight, so that answers given at once never recurse.
     */
    void loop(long time) {
      long now = time;
      while (!stopped && timetable.mayStart(now)) {
        long next = claimed.getAndIncrement();
        if (next >= timetable.planned()) {
          break;
        }
        long intended = timetable.due(next);
        while (now < intended && !stopped) {
          clock.park(Math.min(intended - now, CHECK_NANOS));
          now = now();
        }
        if (stopped) {
          break;
        }
        if (!start(next, intended, now)) {
          return;
        }
        now = ended;
        if (Thread.currentThread().equals(caller)) {
          Executor background = spare;
          if (background != null) {
            background.execute(() -> loop(now()));
            return;
          }
          check(now);
        }
      }
      retire();
    }

    /** Returns whether the operation has ended already. */
    boolean start(long next, long intended, long now) {
      k = next;
      due = timetable.open() ? intended : now;
      sent = now;
      state.lazySet(STARTING);
      owed.lazySet(true);
      try {
        lane.start(index.applyAsLong(next), this);
      } catch (Exception e) {
        failed(0, e);
      }
      return !state.compareAndSet(STARTING, WAITING);
    }

    void retire() {
      if (paced) {
        free.push(this);
      }
      if ((busy.decrementAndGet() == 0 || paced) && callerWaiting) {
        LockSupport.unpark(caller);
      }
    }

    private void end(int type, Recorder.End end) {
      if (!owed.getAndSet(false)) {
        return;
      }
      long now = now();
      ended = now;
      Recorder recorder = whole.recorder();
      if (end == Recorder.End.OK && timetable.open()) {
        recorder.split(sent - due, now - sent);
      }
      Book open = window;
      if (open != null) {
        open.answered(now);
        open.recorder().record(type, end, now - due, now - open.opened);
      } else if (spare == null && !timetable.open()) {
        whole.answered(now);
      }
      if (spare == null && timetable.measured(k, now)) {
        recorder.record(type, end, now - due, timetable.sinceLeadIn(now));
      } else {
        recorder.discard(end);
        if (spare == null) {
          lastDiscarded = now;
        }
      }
      if (state.getAndSet(IDLE) == WAITING) {
        if (paced) {
          retire();
        } else {
          loop(now);
        }
      }
    }

    private void fail(int type, Recorder.End end, Supplier<Problem> detail) {
      if (problem.get() == null && owed.get()) {
        problem.compareAndSet(null, detail.get());
      }
      end(type, end);
    }

    @Override
    public void succeeded(int type) {
      end(type, Recorder.End.OK);
    }

    @Override
    public void wrong(int type, String detail) {
      wrong(type, detail, "");
    }

    @Override
    public void wrong(int type, String detail, String where) {
      fail(
          type,
          Recorder.End.WRONG,
          () -> Problem.in(operations.get(type), where, "a wrong answer", detail));
    }

    @Override
    public void failed(int type, Throwable error) {
      failed(type, error, "");
    }

    @Override
    public void failed(int type, Throwable error, String where) {
      fail(
          type,
          Recorder.End.ERROR,
          () ->
              Problem.in(
                  operations.get(type), where, Problem.code(error), Failures.describe(error)));
    }

    @Override
    public void timedOut(int type) {
      fail(type, Recorder.End.TIMED_OUT, () -> Problem.of("a request timed out"));
    }
  }
}
