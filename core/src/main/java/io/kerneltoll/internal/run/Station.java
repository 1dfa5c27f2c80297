package io.kerneltoll.internal.run;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.RunFailedException;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.base.profile.Sampled;
import io.kerneltoll.internal.base.profile.Sampler;
import io.kerneltoll.internal.load.Job;
import io.kerneltoll.internal.load.Loaders;
import io.kerneltoll.internal.load.Tally;
import io.kerneltoll.internal.load.Turn;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Concurrency;
import io.kerneltoll.internal.setting.LiveSwitch;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.SyscallTax;
import io.kerneltoll.internal.site.NodeControl;
import io.kerneltoll.internal.spec.Arrivals;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.spi.Endpoint;
import io.kerneltoll.spi.Node;
import io.kerneltoll.spi.Plan;
import io.kerneltoll.spi.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A node and the loaders that are connected to it, which can be switched among some arms. */
final class Station implements AutoCloseable {
  private final WorkloadRun run;
  private final List<Arm> arms;
  private final ArmData.Use data;
  private final Routes routes;
  private final PoolFilters pools;
  private final NodeControl server;
  private final Vitals vitals;
  private @Nullable ClientSide client;
  private int node;
  private LiveSwitch live = new LiveSwitch(Map.of());
  private Loaders.Watch observer = () -> {};
  private Map<String, String> machineState = Map.of();
  private boolean flowing;

  /** The arms that have a session of their own, in the order in which those connected. */
  private List<Integer> sessions = List.of(0);

  private int active;

  private Station(WorkloadRun run, List<Arm> arms, ArmData.Use data)
      throws IOException, InterruptedException {
    this.run = run;
    this.arms = arms;
    this.data = data;
    routes = new Routes(run, arms);
    pools = new PoolFilters(arms, run.pooled);
    if (routes.attachesTax()) {
      run.progress.sayOnce(SyscallTax.ANNOUNCEMENT);
    }
    server = run.site.start(routes.request(data.template()), run.progress::say);
    vitals = new Vitals(run, server);
  }

  /** Starts with what the arms have in common. The rest must be switchable. */
  static Station start(WorkloadRun run, List<Arm> arms, ArmData.Use data)
      throws IOException, InterruptedException {
    Station station = new Station(run, arms, data);
    try {
      station.startLoaders();
      run.warnings.addAll(station.server.warnings());
      return station;
    } catch (IOException | InterruptedException | RuntimeException e) {
      station.close();
      throw e;
    }
  }

  private void startLoaders() throws IOException, InterruptedException {
    client = run.clientSide(Arm.common(arms));
    node = client.nextNode();
    if (routes.sessionEach()) {
      sessions = IntStream.range(0, arms.size()).boxed().toList();
    }
    connect();
    live = LiveSwitch.of(routes.live(Assignment.Side.CLIENT), loaders().processes());
  }

  private void connect() throws IOException, InterruptedException {
    pools.forget();
    Workload.Request request = data.request();
    loaders()
        .connect(
            new Job(
                request.name(),
                request.parameters().asMap(),
                request.seed(),
                server.endpoint(),
                sessions.stream().map(arms::get).map(routes::session).toList()),
            run.load.plan());
  }

  /**
   * Where each arm has its own session, connects them anew in this order. A session's luck, such as
   * the server thread that it gets, then varies between rounds and shows in the interval. Another
   * program would start cold, so it is kept.
   */
  void renewSessions(List<Integer> order) throws IOException, InterruptedException {
    if (sessions.size() > 1 && !run.load.plan().has(Plan.Trait.OTHER_PROGRAM)) {
      sessions = order;
      connect();
      open(0);
    }
  }

  private int session() {
    return Math.max(0, sessions.indexOf(active));
  }

  private Loaders loaders() {
    return requireNonNull(client).of(node, this::watch);
  }

  private void watch() throws IOException, InterruptedException {
    vitals.requireAlive();
    run.progress.remind();
    observer.check();
  }

  void prepare() throws IOException, InterruptedException {
    try {
      loaders().prepare();
    } catch (RunFailedException e) {
      vitals.requireSurvival();
      throw e;
    }
    settle();
  }

  Endpoint endpoint() throws IOException, InterruptedException {
    return server.endpoint();
  }

  void settle() throws IOException, InterruptedException {
    vitals.explained(
        () -> {
          server.settle();
          return this;
        });
  }

  Optional<String> open(int phase) throws IOException, InterruptedException {
    Optional<String> obstacle = loaders().open(phase);
    if (obstacle.isEmpty()) {
      pools.apply(sessions, loaders(), server);
    }
    return obstacle;
  }

  /** Wakes both sides, and switches them to one of its arms. */
  void activate(int position) throws IOException, InterruptedException {
    active = position;
    Arm arm = arms.get(position);
    vitals.explained(
        () -> {
          setFrozen(false);
          if (routes.changesMachine()) {
            machineState = run.site.enter(arm, run.load.label(), 1);
          }
          Optional<Map<String, String>> reloaded = routes.reloaded(arm);
          if (reloaded.isPresent()) {
            server.reload(reloaded.get());
          }
          server.switchTo(arm.values(Assignment.Side.SERVER, Setting.Applier.THREADS));
          live.switchTo(
              arm.values(Assignment.Side.CLIENT, Setting.Applier.THREADS), loaders()::processes);
          return this;
        });
  }

  /**
   * Keeps it off the CPUs while another arm has its turn. A server that is not ours is never
   * frozen.
   */
  void setFrozen(boolean frozen) throws IOException, InterruptedException {
    if (!run.keeps(client)) {
      requireNonNull(client).setFrozen(frozen);
    }
    if (run.resolved.fresh()) {
      server.setFrozen(frozen);
    }
  }

  /** The state of both sides, which must be that of the active arm, by qualified key. */
  Map<String, String> readBack() throws IOException, InterruptedException {
    Arm arm = arms.get(active);
    Map<String, String> ofClient =
        new HashMap<>(
            requireNonNull(client).readBack(routes.expected(arm, Assignment.Side.CLIENT)));
    List<String> options =
        new ArrayList<>(run.resolved.keys(Assignment.Side.CLIENT, Setting.Applier.PROGRAM));
    if (options.remove(Concurrency.NAME)) {
      ofClient.put(Concurrency.NAME, Integer.toString(routes.session(arm).concurrency()));
    }
    ofClient.putAll(loaders().readBack(session(), options));
    Map<String, String> state = new TreeMap<>(machineState);
    state.putAll(
        vitals.explained(
            () ->
                server.readBack(
                    routes.expected(arm, Assignment.Side.SERVER), routes.askedOfServer())));
    state.putAll(pools.state(active));
    state.putAll(loaders().readBack(session(), routes.askedOfSession()));
    ofClient.forEach((key, value) -> state.put(Assignment.Side.CLIENT.qualify(key), value));
    state.putAll(requireNonNull(client).software());
    state.putAll(data.readBack(state.get(Node.VERSION)));
    if (!run.site.remote() && run.rate(0) == 0 && !run.resolved.description().has(Options.METRIC)) {
      ArmCheck.unseenSharing(run.resolved.arms(), state, server.endpoint())
          .ifPresent(run.doubts::add);
    }
    return ArmCheck.options(run.resolved.arms(), arm, state);
  }

  /** Stops the load that a flowing turn left running. */
  void halt() throws IOException, InterruptedException {
    if (flowing) {
      flowing = false;
      loaders().halt();
    }
  }

  /** Runs a turn. The observer is called about twice a second during a long one. */
  Sample run(Turn turn, Loaders.Watch during) throws IOException, InterruptedException {
    observer = during;
    try {
      return vitals.explained(
          () -> {
            if (!turn.flows()) {
              halt();
            }
            flowing = turn.flows();
            server.beginCounting(turn.meter());
            Sampler sampler = client();
            sampler.begin();
            long start = run.progress.clock().nanos();
            Loaders.Result result =
                loaders()
                    .run(
                        session(),
                        turn.with(
                            run.resolved
                                .description()
                                .find(Options.ARRIVALS)
                                .orElse(Arrivals.EVEN)));
            double micros = (run.progress.clock().nanos() - start) / 1e3;
            sampler.end();
            Sample sample = new Sample(result.tally(), server.endCounting(), result.loaders());
            if (flowing) {
              // The server also worked while the loaders' orders and answers travelled.
              sample = sample.withServers(counter -> true, sample.wallMicros() / micros);
            }
            vitals.requireWork(sample);
            if (result.tally().problem() != null) {
              vitals.requireAlive();
              run.show(result.tally().problem());
            }
            return sample;
          });
    } finally {
      observer = () -> {};
    }
  }

  /** Runs a turn of an experiment, which ends if nothing succeeds any more. */
  Sample runOrFail(Turn turn, Loaders.Watch during) throws IOException, InterruptedException {
    Sample sample = run(turn, during);
    vitals.requireSuccess(sample);
    return sample;
  }

  Sample runOrFail(Turn turn) throws IOException, InterruptedException {
    return runOrFail(turn, () -> {});
  }

  /**
   * What can be sampled, by side. The load stops, since a profiler takes a while to start or stop.
   */
  Map<String, Sampled> sides() throws IOException, InterruptedException {
    halt();
    Map<String, Sampled> sides = new LinkedHashMap<>(Map.of(Metrics.SERVER, server));
    sides.put(Metrics.CLIENT, client());
    return sides;
  }

  Sampled server() {
    return server;
  }

  Sampler client() {
    return requireNonNull(client).sampler;
  }

  /** Leaves the server without load for a time, and returns what it did by itself. */
  Sample rest(Duration length) throws IOException, InterruptedException {
    halt();
    return vitals.explained(
        () -> {
          server.beginCounting(Meter.Kind.TIMED);
          run.progress.clock().sleep(length);
          return new Sample(Tally.NONE, server.endCounting(), Map.of());
        });
  }

  Map<String, Double> statistics() throws IOException, InterruptedException {
    Map<String, Double> totals = vitals.explained(server::statistics);
    // A total that fails in mid-run is dropped with a warning.
    run.warnings.addAll(vitals.explained(server::warnings));
    return totals;
  }

  /** Nothing where several arms share the JVMs. */
  JvmReading jvms() throws IOException, InterruptedException {
    return arms.size() > 1
        ? JvmReading.NONE
        : new JvmReading(
            JvmReading.wanted(run.resolved, Assignment.Side.SERVER)
                ? vitals.explained(server::jvmTotals)
                : Map.of(),
            JvmReading.wanted(run.resolved, Assignment.Side.CLIENT)
                ? loaders().jvmTotals()
                : Map.of());
  }

  void keepAsTemplate(String name) throws IOException, InterruptedException {
    releaseLoaders();
    server.keepAsTemplate(name);
  }

  private void releaseLoaders() throws InterruptedException {
    live.close();
    ClientSide used = client;
    client = null;
    if (used != null) {
      run.release(used, node);
    }
  }

  @Override
  public void close() {
    try (server;
        data) {
      try {
        if (run.resolved.fresh()) {
          server.setFrozen(false);
        }
      } finally {
        releaseLoaders();
      }
    } catch (IOException e) {
      // Killing works on a frozen process too.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
