package io.kerneltoll.internal.setting;

import io.kerneltoll.internal.base.linux.Linux;
import io.kerneltoll.internal.base.linux.ThreadStatus;
import io.kerneltoll.internal.base.process.LocalMachine;
import java.util.Optional;

/** What this process may do to a server's threads. Root starts servers under another account. */
final class Privileges {
  private static final int TRACE = 19;
  private static final int RESCHEDULE = 23;

  private Privileges() {}

  /** Whether it has {@code CAP_SYS_NICE}. */
  static boolean reschedulesAnyone() {
    return has(RESCHEDULE);
  }

  /** Why a server's CPUs and scheduling cannot be changed from outside. */
  static Optional<String> reschedulingObstacle() {
    return lackOf(RESCHEDULE, "CAP_SYS_NICE");
  }

  /** Why a server cannot be traced, though a child of the same account can. */
  static Optional<String> tracingObstacle() {
    return lackOf(TRACE, "CAP_SYS_PTRACE");
  }

  private static Optional<String> lackOf(int capability, String name) {
    return Linux.AVAILABLE && ThreadStatus.isRoot(LocalMachine.THIS) && !has(capability)
        ? Optional.of("root lacks " + name + ", as in most containers")
        : Optional.empty();
  }

  private static boolean has(int capability) {
    String bits = ThreadStatus.own(LocalMachine.THIS).getOrDefault("CapEff", "0");
    return (Long.parseUnsignedLong(bits, 16) >>> capability & 1) == 1;
  }
}
