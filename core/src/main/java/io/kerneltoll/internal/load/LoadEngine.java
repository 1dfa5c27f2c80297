package io.kerneltoll.internal.load;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.spi.Client;
import io.kerneltoll.spi.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Runs one client's turns, keeping its lanes and its place in each phase between them. */
final class LoadEngine implements AutoCloseable {

  private static final Duration ENDLESS = Duration.ofDays(3650);

  private final Clock clock;
  private final Client client;
  private final Plan plan;
  private final int concurrency;
  private final Share share;
  private final long[] used;
  private final List<Client.Lane> lanes = new ArrayList<>();
  private final @Nullable ExecutorService threads;
  private final ExecutorService spare = Executors.newSingleThreadExecutor(LoadEngine::laneThread);
  private int lanesPhase = -1;
  private @Nullable RunningTurn flowing;

  /** One loader's account of a turn. The words are those of the tally's problem. */
  record Result(Tally tally, Counts counts, String words) {}

  /** The engines of one loader share {@code used}: how many indices of each phase are taken. */
  LoadEngine(Clock clock, Client client, Plan plan, int concurrency, Share share, long[] used) {
    this.clock = clock;
    this.client = client;
    this.plan = plan;
    this.concurrency = concurrency;
    this.share = share;
    this.used = used;
    threads =
        client.blocking()
            ? Executors.newFixedThreadPool(concurrency, LoadEngine::laneThread)
            : null;
  }

  private static Thread laneThread(Runnable work) {
    Thread thread = new Thread(work, "lane");
    thread.setDaemon(true);
    return thread;
  }

  /** How long every operation in flight may go unanswered before the server counts as silent. */
  static Duration patience(Plan plan) {
    return plan.has(Plan.Trait.SLOW_OPERATIONS) ? Duration.ofHours(6) : Duration.ofSeconds(45);
  }

  /** Opens a phase's lanes unless they are open, so that connecting is never part of a turn. */
  void open(int phase) throws Exception {
    if (lanesPhase != phase && !(client instanceof SelfDriven)) {
      lanes.clear();
      for (int number = 0; number < concurrency; number++) {
        lanes.add(client.lane(plan.phases().get(phase), number));
      }
      lanesPhase = phase;
    }
  }

  Client client() {
    return client;
  }

  Result run(Turn turn) throws Exception {
    int phase = turn.phase();
    if (!turn.flows()) {
      halt();
    }
    open(phase);

    Map<String, Double> statistics = Map.copyOf(client.statistics());
    Meter meter = Meter.beginOwn(turn.meter());
    long start = clock.nanos();
    Tally tally;
    long operations;
    Counts timing = Counts.NONE;
    if (client instanceof SelfDriven program) {
      tally = program.run(turn, share);
      operations = tally.ok() + program.leadInOk();
    } else if (turn.flows()) {
      RunningTurn running = flowing;
      if (running == null) {
        running = begin(Turn.timed(phase, Duration.ZERO, ENDLESS, 0, turn.meter()));
        running.flow(threads, spare);
        flowing = running;
      }
      long before = running.everyOk();
      Flow.Window window =
          new Flow(running)
              .measure(
                  turn.leadIn(), turn.duration(), plan.phases().get(phase).operations().size());
      tally = window.tally();
      operations = running.everyOk() - before;
      timing = window.timing();
    } else {
      RunningTurn running = begin(turn);
      tally = running.run(threads);
      used[phase] += running.used();
      operations = running.everyOk();
      timing = running.timing();
    }
    Counts gauges =
        new Counts(
            Map.of(
                Counts.WALL, (clock.nanos() - start) / 1e3, Counts.OPERATIONS, (double) operations),
            Map.of());
    return new Result(
        tally,
        meter
            .endOwn()
            .plus(gauges)
            .plus(timing)
            .plus(Counts.between(statistics, client.statistics())),
        tally.problem() == null ? "" : tally.problem().words());
  }

  private RunningTurn begin(Turn turn) {
    long base = used[turn.phase()];
    return new RunningTurn(
        clock,
        new Timetable(turn, share, share.position(base)),
        lanes,
        plan.phases().get(turn.phase()).operations(),
        k -> share.position(base + k),
        patience(plan));
  }

  /** Stops the load that a flowing turn left running. */
  void halt() {
    if (flowing != null) {
      flowing.halt();
      used[lanesPhase] += flowing.used();
      flowing = null;
    }
  }

  @Override
  public void close() {
    if (flowing != null) {
      flowing.stop();
    }
    spare.shutdownNow();
    if (threads != null) {
      threads.shutdownNow();
    }
    client.close();
  }
}
