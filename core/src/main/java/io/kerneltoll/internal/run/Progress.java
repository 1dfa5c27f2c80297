package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.text.Secrets;
import io.kerneltoll.internal.load.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Tells the user what is happening and how long is left. It never shows a result, which would
 * invite stopping on one.
 */
public final class Progress {
  private static final long QUIET_NANOS = 3_000_000_000L;
  private static final long REMIND_NANOS = 20_000_000_000L;

  private final Consumer<String> sink;
  private final Set<String> said = new HashSet<>();
  private String activity = "";
  private final Clock clock;
  private long lastSaid;
  private OptionalLong end = OptionalLong.empty();

  public Progress(Clock clock, Consumer<String> sink) {
    this.clock = clock;
    this.sink = sink;
    lastSaid = clock.nanos() - QUIET_NANOS;
  }

  Clock clock() {
    return clock;
  }

  void say(String message) {
    sink.accept(Secrets.redact(message));
    lastSaid = clock.nanos();
  }

  void sayOnce(String message) {
    if (said.add(message)) {
      say(message);
    }
  }

  /** Notes what is being done, and says so unless something was said a moment ago. */
  void doing(String what) {
    activity = what;
    report(QUIET_NANOS);
  }

  /** Repeats it during a long wait. */
  void remind() {
    report(REMIND_NANOS);
  }

  void expect(Duration left) {
    end = OptionalLong.of(clock.nanos() + left.toNanos());
  }

  private void report(long after) {
    long now = clock.nanos();
    if (now - lastSaid >= after) {
      long left = end.isPresent() ? (end.getAsLong() - now) / 1_000_000_000 : 0;
      say(activity + (left > 0 ? ", about " + time(Duration.ofSeconds(left)) + " left" : ""));
    }
  }

  static String time(Duration length) {
    long seconds = length.toSeconds();
    if (seconds >= 3600) {
      return seconds / 3600 + "h " + seconds % 3600 / 60 + "m";
    }
    return seconds >= 60 ? seconds / 60 + "m " + seconds % 60 + "s" : seconds + "s";
  }
}
