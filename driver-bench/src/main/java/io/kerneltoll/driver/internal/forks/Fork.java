package io.kerneltoll.driver.internal.forks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.driver.internal.database.Lease;
import io.kerneltoll.driver.internal.database.Lender;
import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.base.profile.Sampler;
import io.kerneltoll.internal.base.text.Json;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.run.ArmCheck;
import io.kerneltoll.internal.run.Profiling;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Launcher;
import io.kerneltoll.internal.site.NodeControl;
import io.kerneltoll.internal.tools.compare.JmhResults;
import io.kerneltoll.spi.Protocol;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One JVM of one arm, which runs an iteration of its benchmark whenever it is given a turn. */
final class Fork implements AutoCloseable {
  private final ForkArms arms;
  private final Databases databases;
  private final Subject subject;
  private final int arm;
  private final ForkProcess process;
  private final Launcher launcher;
  private final List<Sample> measured = new ArrayList<>();
  private final Map<String, String> kernelState = new TreeMap<>();
  private final Sampler sampler;
  private @Nullable Profiling profiling;
  private Link.@Nullable Ready next;
  private @Nullable ForkResult result;
  private int turns;
  private boolean borrowed;
  private boolean placed;
  private boolean frozenBetweenTurns;

  Fork(Forks forks, Subject subject, int arm, ForkProcess process, Launcher launcher) {
    arms = forks.arms();
    databases = forks.databases();
    this.subject = subject;
    this.arm = arm;
    this.process = process;
    this.launcher = launcher;
    sampler = new Sampler(process::processes);
  }

  /** Whether its next iteration is a warm-up. */
  boolean warming() throws IOException, InterruptedException {
    if (next == null) {
      next = receive(Link.Ready.class);
    }
    return !next.measured();
  }

  /**
   * From now on keeps it off the CPUs between its turns, so that work which it puts off stays its
   * own.
   */
  void freezeBetweenTurns() throws IOException, InterruptedException {
    frozenBetweenTurns = true;
    setFrozen(true);
  }

  private void setFrozen(boolean frozen) throws IOException, InterruptedException {
    if (frozenBetweenTurns) {
      process.setFrozen(frozen);
      databases.setFrozen(arm, frozen);
    }
  }

  /** Loads the profiler before its first iteration. */
  void rehearseProfile() throws IOException, InterruptedException {
    warming();
    Profiling.rehearse(sampler);
  }

  /** Ends its warm-up, and has it and its server sampled in the turns that follow. */
  void startProfile(Profiling sampled) throws IOException, InterruptedException {
    while (warming()) {
      turn();
    }
    profiling = sampled;
    sampled.start(Metrics.CLIENT, sampler);
    if (server().isPresent()) {
      sampled.start(Metrics.SERVER, server().get().node());
    }
    freezeBetweenTurns();
  }

  /** Ends that sampling. */
  void endProfile() throws IOException, InterruptedException {
    setFrozen(false);
    requireNonNull(profiling).stop(sampler);
    if (server().isPresent()) {
      profiling.stop(server().get().node());
    }
    profiling = null;
  }

  /** Runs its next iteration. After the last it waits for JMH's end. */
  void turn() throws IOException, InterruptedException {
    boolean counts = !warming();
    turns++;
    place();
    Meter.Kind kind = counts ? Meter.Kind.TIMED : Meter.Kind.NOTHING;
    NodeControl server = server().map(Lender::node).orElse(null);
    if (server != null) {
      server.beginCounting(kind);
    }
    Meter meter = Meter.begin(kind, process.processes());
    setFrozen(false);
    sampler.begin();
    long start = System.nanoTime();
    Link.Done done = iterate();
    long nanos = System.nanoTime() - start;
    sampler.end();
    Counts client = meter.end(process.processes());
    Map<String, Counts> servers = server == null ? Map.of() : server.endCounting();
    if (profiling != null) {
      profiling.add(sampler, arms.nameOf(arm), client, (double) done.operations());
      if (server != null) {
        profiling.add(
            server,
            arms.nameOf(arm),
            servers.values().stream().reduce(Counts.NONE, Counts::plus),
            (double) done.operations());
      }
    }
    boolean last = counts && measured.size() + 1 == subject.iterations().measured();
    if (last) {
      readKernelState();
    }
    send(new Link.Go());
    Link.Counted own = receive(Link.Counted.class);
    next = null;
    if (counts) {
      measured.add(
          ForkResult.sample(
              nanos, done.operations(), client.plus(new Counts(own.counts(), Map.of())), servers));
    }
    if (last) {
      result = finish(requireNonNull(own.state()));
    } else {
      warming();
      setFrozen(true);
    }
  }

  private Link.Done iterate() throws IOException, InterruptedException {
    send(new Link.Go());
    while (true) {
      Object message = receive(Object.class);
      if (message instanceof Link.Done done) {
        return done;
      }
      Lease lease = databases.lend(arm, (Protocol) message);
      borrowed = true;
      place();
      send(lease);
    }
  }

  /** Until its last warm-up iteration it has every CPU, so that its compiler finishes sooner. */
  private void place() throws IOException {
    if (borrowed && !placed && turns >= subject.iterations().warmups()) {
      databases.place(process::processes);
      placed = true;
    }
  }

  private Optional<Lender> server() {
    return databases.running(arm).filter(lender -> borrowed);
  }

  private void readKernelState() throws IOException, InterruptedException {
    Arm own = arms.all().get(arm);
    launcher
        .readBack(own.perThread(Assignment.Side.CLIENT), process.processes())
        .forEach((key, value) -> kernelState.put(Assignment.Side.CLIENT.qualify(key), value));
    requireServer();
    if (arms.twoSided() && server().isPresent()) {
      kernelState.putAll(
          server()
              .get()
              .node()
              .readBack(own.perThread(Assignment.Side.SERVER), arms.keys(Assignment.Side.SERVER)));
    }
  }

  private ForkResult finish(Link.State state) throws IOException, InterruptedException {
    if (!process.endsWell()) {
      throw failure();
    }
    JsonNode results = Json.parse(Files.readString(process.results()), JsonNode.class);
    JmhResults.Figures figures = JmhResults.figures("JMH's result", results.path(0));
    if (figures.metrics().getOrDefault(figures.primary(), 0.0) == 0) {
      throw new RunFailedException(subject.name() + " scored 0, from which no ratio can be made.");
    }
    Map<String, String> readBack = new TreeMap<>(kernelState);
    ReadBack.of(arms, arm, subject, state, measured)
        .forEach((key, value) -> readBack.put(Assignment.Side.CLIENT.qualify(key), value));
    return new ForkResult(
        figures,
        subject.iterations(),
        measured,
        ArmCheck.options(arms.all(), arms.all().get(arm), readBack),
        borrowed,
        server().isPresent() ? server().get().node().warnings() : List.of());
  }

  /** Empty until its last turn. */
  Optional<ForkResult> result() {
    return Optional.ofNullable(result);
  }

  private void send(Serializable message) throws IOException, InterruptedException {
    try {
      process.link().send(message);
    } catch (IOException e) {
      throw failure();
    }
  }

  private <T> T receive(Class<T> type) throws IOException, InterruptedException {
    try {
      return process.link().receive(type);
    } catch (IOException e) {
      throw failure();
    }
  }

  private RuntimeException failure() throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    RuntimeException failure = process.failure(arms.nameOf(arm));
    requireServer();
    return failure;
  }

  /** Whatever else goes wrong, a dead server is the better explanation. */
  private void requireServer() throws IOException, InterruptedException {
    Optional<String> death =
        server().isPresent() ? server().get().node().failure() : Optional.empty();
    if (death.isPresent()) {
      throw new RunFailedException(death.get());
    }
  }

  @Override
  public void close() throws IOException {
    try (sampler) {
      process.close();
    }
  }

  /** Closes every one, whatever becomes of the others, and empties the collection. */
  static void closeAll(Collection<Fork> forks) {
    List<IOException> failures = new ArrayList<>();
    for (Fork fork : forks) {
      try {
        fork.close();
      } catch (IOException e) {
        failures.add(e);
      }
    }
    forks.clear();
    if (!failures.isEmpty()) {
      throw new UncheckedIOException(failures.get(0));
    }
  }
}
