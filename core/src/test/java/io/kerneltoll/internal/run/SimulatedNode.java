package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.site.NodeControl;
import io.kerneltoll.spi.Endpoint;
import io.kerneltoll.spi.Protocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A server with one CPU, on which {@code ssbd=on} or {@code thp=off} makes work dearer. */
final class SimulatedNode implements NodeControl {
  private static final long LINGER_NANOS = 5_000_000;
  private static final int REQUESTS_PER_STALL = 20;
  private static final int REQUESTS_PER_BURST = 200;

  private final SimulatedMachine machine;
  private final Map<String, String> kernel;
  private final Set<String> switchable;
  private final int port;

  /** Two starts of one server differ by chance. */
  private final double luck;

  private long busyUntil;
  private double cpuNanos;
  private double backgroundNanos;
  private double backgroundBytes;
  private double compilerNanos;
  private double workedNanos;
  private double collectingNanos;
  private long served;
  private int untilPause;

  /** Background work that is still to do, at the baseline's price. */
  private double backlogNanos;

  private long switched;
  private boolean wasSet;
  private boolean frozen;

  SimulatedNode(SimulatedMachine machine, Request request, int port) {
    this.machine = machine;
    this.port = port;
    kernel = new HashMap<>(request.kernel());
    switchable = request.liveKeys();
    luck = Math.exp(0.01 * machine.random.nextGaussian());
  }

  /** Queues a request, and returns the time until its answer. */
  long serve(double factor) {
    if (frozen) {
      throw new IllegalStateException("a frozen server was sent a request");
    }
    long now = machine.clock.nanos();
    boolean set =
        (machine.place == Place.LINGERING && now < switched + LINGER_NANOS)
            ? wasSet
            : !kernel.isEmpty();
    double work =
        work(machine.requestNanos * luck * factor * machine.slowness(), set ? machine.factor : 1);
    if (workedNanos < machine.compiling.toNanos()) {
      compilerNanos += work;
      work *= 2;
    }
    if (!machine.pause.isZero() && --untilPause <= 0) {
      untilPause = 800 + machine.random.nextInt(400);
      double pause = machine.pause.toNanos() * (set ? machine.pauseFactor : 1);
      collectingNanos += pause;
      work += pause;
    }
    workedNanos += work;
    cpuNanos += work;
    busyUntil = Math.max(now, busyUntil) + (long) work;
    return busyUntil - now;
  }

  /** Stalls and bursts are each half as much work as the requests. */
  private double work(double request, double price) {
    served++;
    return switch (machine.place) {
      case REQUEST, LINGERING -> request * price;
      case STALLS ->
          request
              + (served % REQUESTS_PER_STALL == 0 ? request * price * REQUESTS_PER_STALL / 2 : 0);
      case BACKGROUND -> {
        backlogNanos +=
            served % REQUESTS_PER_BURST == 0 ? machine.requestNanos * REQUESTS_PER_BURST / 2.0 : 0;
        // While it runs it takes half the CPU, whatever it gets done in that time.
        double beside = Math.min(request, backlogNanos * price);
        backlogNanos -= beside / price;
        backgroundNanos += beside;
        backgroundBytes += beside / price;
        yield request + beside;
      }
    };
  }

  @Override
  public Endpoint endpoint() {
    return new Endpoint(Protocol.SQL, List.of(new Endpoint.Address("simulated", port)), Map.of());
  }

  @Override
  public void switchTo(Map<String, String> values) {
    wasSet = !kernel.isEmpty();
    switched = machine.clock.nanos();
    kernel.keySet().removeAll(switchable);
    switchable.stream()
        .filter(values::containsKey)
        .forEach(key -> kernel.put(key, values.get(key)));
    machine.clock.skip(Duration.ofMillis(2));
  }

  @Override
  public Map<String, String> readBack(Map<String, String> wanted, List<String> options) {
    return Map.of(
        "cpus",
        machine.cpus,
        "ssbd",
        kernel.getOrDefault("ssbd", "off"),
        "thp",
        kernel.getOrDefault("thp", "on"));
  }

  @Override
  public void beginCounting(Meter.Kind kind) {
    cpuNanos = 0;
    backgroundNanos = 0;
    backgroundBytes = 0;
    compilerNanos = 0;
    collectingNanos = 0;
  }

  @Override
  public Map<String, Counts> endCounting() {
    return Map.of(
        "server",
        new Counts(
            Map.of(
                Counts.CPU,
                machine.idle ? 0 : cpuNanos / 1e3,
                Counts.BACKGROUND_BYTES,
                machine.showsBytes ? backgroundBytes : 0,
                Counts.BACKGROUND,
                backgroundNanos / 1e3,
                Counts.COMPILER,
                compilerNanos / 1e3,
                Counts.COLLECTING,
                machine.showsCollector ? collectingNanos / 1e3 : 0,
                Counts.THROTTLED,
                machine.throttledShare * cpuNanos / 1e3),
            Map.of()));
  }

  @Override
  public void setFrozen(boolean wanted) {
    frozen = wanted;
  }

  @Override
  public void settle() {}

  @Override
  public Map<String, Double> statistics() {
    return Map.of();
  }

  @Override
  public Optional<String> failure() {
    return Optional.empty();
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public void keepAsTemplate(String name) {}

  @Override
  public void close() {
    machine.running--;
  }
}
