package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.host.Host;
import io.kerneltoll.internal.base.linux.Machine;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.internal.load.Clock;
import io.kerneltoll.internal.load.LoaderSource;
import io.kerneltoll.internal.load.Loaders;
import io.kerneltoll.internal.load.SimulatedClock;
import io.kerneltoll.internal.load.SimulatedLoaders;
import io.kerneltoll.internal.result.Summary;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.setting.Switching;
import io.kerneltoll.internal.site.NodeControl;
import io.kerneltoll.internal.site.Site;
import io.kerneltoll.internal.spec.Arguments;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.spi.Client;
import io.kerneltoll.spi.Plan;
import io.kerneltoll.spi.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * A machine in simulated time, whose speed wanders and whose settings have a known price. The
 * runner, the rig, the load engine, the result folder and the judge are the real ones.
 */
final class SimulatedMachine implements Equipment, Site {
  final SimulatedClock clock = new SimulatedClock();
  final Random random;
  final List<String> said = new ArrayList<>();

  /** How much dearer a setting makes the work. */
  double factor = 1.1;

  /** The same by operation type, under another transport. At 0 it is quick, and sometimes fails. */
  Map<Integer, Double> operationFactors = Map.of();

  long requestNanos = 2_000_000;
  Place place = Place.REQUEST;

  /** For how much work a fresh server is slow, and busy compiling. */
  Duration compiling = Duration.ZERO;

  double throttledShare;

  /** How long a server pauses to collect the garbage of about a thousand requests. */
  Duration pause = Duration.ZERO;

  /** How much longer a setting makes those pauses. */
  double pauseFactor = 1;

  /** Whether the collector's CPU time can be read. */
  boolean showsCollector = true;

  /** Whether the server's processes seem to use no CPU. */
  boolean idle;

  boolean maySwitch = true;

  /** Whether the bytes that background work writes can be read. */
  boolean showsBytes = true;

  int running;
  int started;
  int sessions;
  int loaders;

  /** How many CPUs a server has, of which it uses one. */
  String cpus = "0";

  /** The share of its time that the loader seems to work. */
  double loaderBusy;

  /** Called before each turn of load. */
  Runnable beforeTurn = () -> {};

  private final long seed;
  private final List<SimulatedNode> nodes = new ArrayList<>();

  SimulatedMachine(long seed) {
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** The description that these flags make, on the simulated target. */
  static Description describe(String flags) {
    Arguments arguments = new Arguments();
    for (String flag : ("--target simulated --workload simulated " + flags).split(" ?--", -1)) {
      if (!flag.isEmpty()) {
        arguments.add(flag.split(" ", 2)[0], flag.split(" ", 2)[1]);
      }
    }
    return arguments.description();
  }

  Summary run(String flags, Path out) throws IOException, InterruptedException {
    return run(flags, out, false);
  }

  Summary run(String flags, Path out, boolean resume) throws IOException, InterruptedException {
    return Runner.run(describe(flags).with(Options.SEED, seed), out, resume, said::add, this)
        .summary();
  }

  Summary resume(Path out) throws IOException, InterruptedException {
    return Runner.run(Description.EMPTY, out, true, said::add, this).summary();
  }

  /** A slow wave of ±5%, and scatter from one request to the next. */
  double slowness() {
    return (1 + 0.05 * Math.sin(clock.nanos() / 20e9 + seed)) * (0.8 + 0.4 * random.nextDouble());
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public Site site(Description description, List<Arm> arms, Consumer<String> progress) {
    return this;
  }

  @Override
  public Loaders loaders(LoaderSource.Request request, Loaders.Watch watch) {
    loaders++;
    return new SimulatedLoaders(
        clock,
        loaderBusy,
        new Simulated() {
          @Override
          public Client connect(Workload.Request load, Connection connection) {
            return client(
                nodes.get(connection.endpoint().addresses().get(0).port()),
                connection.settings().getOrDefault("transport", "nio"));
          }
        });
  }

  @Override
  public Machine machine() {
    return new LocalMachine(Path.of("/nonexistent"));
  }

  /** Another transport has the same price as a setting of the server. */
  private Client client(SimulatedNode node, String transport) {
    sessions++;
    double price = (transport.equals("nio") ? 1 : factor) * Math.exp(0.01 * random.nextGaussian());
    return new Client() {
      @Override
      public void prepare() {}

      @Override
      public Lane lane(Plan.Phase phase, int number) {
        return (index, outcome) -> {
          int type = (int) (index % phase.operations().size());
          double own = transport.equals("nio") ? 1 : operationFactors.getOrDefault(type, 1.0);
          clock.after(
              node.serve(price * Math.max(0.1, own)),
              () -> {
                if (own == 0 && random.nextInt(40) == 0) {
                  outcome.wrong(type, "no row");
                } else {
                  outcome.succeeded(type);
                }
              });
        };
      }

      @Override
      public Optional<String> readBack(String setting) {
        return Optional.of(transport);
      }

      @Override
      public Map<String, Double> statistics() {
        beforeTurn.run();
        return Map.of();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Host host() {
    return Host.read(machine());
  }

  @Override
  public Optional<String> unsupported(Assignment assignment) {
    return Optional.empty();
  }

  @Override
  public Switching switching(Assignment assignment) throws IOException, InterruptedException {
    if (assignment.applier() == Setting.Applier.MACHINE) {
      return Settings.switching(assignment);
    }
    return maySwitch && assignment.key().equals("ssbd")
        ? Switching.KERNEL_WRITE
        : Switching.RESTART;
  }

  @Override
  public NodeControl start(NodeControl.Request request, Consumer<String> progress) {
    running++;
    started++;
    clock.skip(Duration.ofSeconds(1));
    SimulatedNode node = new SimulatedNode(this, request, nodes.size());
    nodes.add(node);
    return node;
  }

  @Override
  public boolean hasTemplate(String name) {
    return false;
  }

  @Override
  public void dropTemplate() {}

  @Override
  public void close() {}
}
