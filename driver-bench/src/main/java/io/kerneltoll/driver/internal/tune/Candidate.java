package io.kerneltoll.driver.internal.tune;

import io.kerneltoll.coalescer.Coalescer;
import io.kerneltoll.coalescer.Transport;
import io.kerneltoll.driver.internal.cql.Coalescing;
import io.kerneltoll.driver.internal.cql.DriverFile;
import io.kerneltoll.internal.base.text.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One change to the configuration that the tuner starts from.
 *
 * @param value the knob's, as in its setting
 * @param transport NIO unless the knob is the coalescer
 */
record Candidate(Knob knob, String value, Transport transport) {
  /** The configuration that the tuner starts from. */
  static final Candidate UNCHANGED = new Candidate(Knob.COALESCER, "stock", Transport.NIO);

  private static final List<Integer> BATCHES = List.of(8, 32, 128);
  private static final List<String> DELAYS = List.of("100us", "1ms");

  /** The values of one of the driver's options that are worth trying in place of the one it has. */
  static List<Candidate> options(Knob knob, DriverFile start) {
    String now = start.value(knob.path()).orElse("none");
    return knob.choices().stream()
        .filter(
            value ->
                knob == Knob.PAGE_SIZE ? isLargerPage(value, now) : !value.equalsIgnoreCase(now))
        .map(value -> new Candidate(knob, value, Transport.NIO))
        .toList();
  }

  /**
   * Code that reads only its first page would seem to gain from a smaller one, by missing rows. A
   * size below 1 turns paging off.
   */
  private static boolean isLargerPage(String value, String now) {
    long size =
        Quantities.count(
            Knob.PAGE_SIZE.path(), now.startsWith("-") ? "0" : now, 0, Integer.MAX_VALUE);
    return size > 0 && Long.parseLong(value) > size;
  }

  /** Whether it only repeats the interval that the user's file has. */
  boolean repeats(DriverFile start) {
    return knob == Knob.COALESCER
        && Coalescing.parse(value)
            .interval()
            .filter(start.duration(Coalescing.INTERVAL_OPTION)::equals)
            .isPresent();
  }

  /** The coalescers that are worth trying with so many requests in flight, and such a limit. */
  static List<Candidate> coalescers(
      int concurrency, Collection<Transport> transports, Optional<Duration> allowance) {
    List<Candidate> all = new ArrayList<>();
    Stream.of("stock:200us", "off")
        .forEach(each -> all.add(new Candidate(Knob.COALESCER, each, Transport.NIO)));
    for (Transport transport : transports) {
      List<String> coalescers = new ArrayList<>(List.of("stock", "adaptive"));
      allowance
          .map(limit -> "adaptive:" + Quantities.format(limit))
          .filter(
              own ->
                  !Coalescing.parse(own)
                      .coalescer()
                      .toString()
                      .equals(Coalescer.adaptive().toString()))
          .ifPresent(coalescers::add);
      // A batch of all that is in flight would stop the client while the server works. NIO's timer
      // knows only milliseconds.
      BATCHES.stream()
          .filter(batch -> batch < concurrency)
          .forEach(
              batch ->
                  DELAYS.stream()
                      .skip(transport == Transport.NIO ? 1 : 0)
                      .forEach(delay -> coalescers.add("threshold:" + batch + ":64k:" + delay)));
      coalescers.forEach(coalescer -> all.add(new Candidate(Knob.COALESCER, coalescer, transport)));
    }
    all.remove(UNCHANGED);
    return all;
  }

  String coalescer() {
    return knob == Knob.COALESCER ? value : UNCHANGED.value;
  }

  /** The arm that selects it, naming only what differs from the start. */
  String arm() {
    List<String> parts = new ArrayList<>();
    if (!value.equals(UNCHANGED.value)) {
      parts.add(knob.keys().get(0) + "=" + value);
    }
    if (transport != UNCHANGED.transport) {
      parts.add("client:" + Coalescing.TRANSPORT + "=" + transport);
    }
    return String.join("+", parts);
  }

  /** The line that an application needs for it. */
  String line() {
    if (knob != Knob.COALESCER) {
      return "datastax-java-driver." + knob.path() + " = " + value;
    }
    Coalescing coalescing = Coalescing.parse(value);
    return driversOwn()
        ? "datastax-java-driver."
            + Coalescing.INTERVAL_OPTION
            + " = "
            + coalescing.interval().orElseThrow().toNanos()
            + " nanoseconds"
        : coalescing.java()
            + ".sessionBuilder("
            + (transport == Transport.NIO ? "" : "Transport." + transport.name())
            + ")";
  }

  /** Where that line goes. */
  String place() {
    if (driversOwn()) {
      return "In application.conf";
    }
    return "In place of CqlSession.builder(), with io.kerneltoll:kerneltoll-coalescer"
        + switch (transport) {
          case NIO -> "";
          case EPOLL -> " and io.netty:netty-transport-native-epoll";
          case IO_URING -> ", Netty 4.2 and io.netty:netty-transport-native-io_uring";
        };
  }

  private boolean driversOwn() {
    return knob != Knob.COALESCER
        || (transport == Transport.NIO && Coalescing.parse(value).interval().isPresent());
  }

  @Override
  public String toString() {
    return knob == Knob.COALESCER ? value + " on " + transport : knob + " " + value;
  }
}
