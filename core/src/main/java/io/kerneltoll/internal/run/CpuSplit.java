package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.linux.Machine;
import io.kerneltoll.internal.base.linux.ThreadStatus;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Cpus;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.site.Site;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.spi.Target;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The CPUs of the server and those of the loaders, where the two run on one machine. */
public record CpuSplit(String server, String client) {
  private static final String KEY = "cpus";
  private static final int RING_CPUS = 3;

  /** Empty where the user places them, or where they cannot be kept apart. */
  static Optional<CpuSplit> of(ResolvedDescription resolved, Site site, Machine machine) {
    boolean ours =
        !site.remote()
            && !resolved.description().has(Options.SPARK_MASTER)
            && resolved.arms().size() > 1;
    return ours
        ? of(
            resolved.arms(),
            resolved.target().capabilities(),
            resolved.description().loaders(),
            machine)
        : Optional.empty();
  }

  /** The same for any clients of a server on this machine. */
  public static Optional<CpuSplit> of(
      List<Arm> arms, Set<Target.Capability> server, int clients, Machine machine) {
    String allowed = ThreadStatus.own(machine).get("Cpus_allowed_list");
    if (allowed == null
        || !server.containsAll(Set.of(Target.Capability.FRESH_SERVER, Target.Capability.ATTACHABLE))
        || arms.stream().flatMap(arm -> arm.assignments().stream()).anyMatch(Focus::changesCpus)) {
      return Optional.empty();
    }
    BitSet cpus = Cpus.parse(allowed);
    machine.read("/sys/devices/system/cpu/online").map(Cpus::parse).ifPresent(cpus::and);
    return of(cpus, clients, machine)
        .filter(
            split ->
                !server.contains(Target.Capability.SEVERAL_NODES)
                    || Cpus.parse(split.server).cardinality() >= RING_CPUS);
  }

  /**
   * The loaders get a third of the cores, or one each up to half. A core's threads stay together.
   */
  static Optional<CpuSplit> of(BitSet cpus, int loaders, Machine machine) {
    List<List<Integer>> cores =
        List.copyOf(
            cpus.stream()
                .boxed()
                .collect(
                    Collectors.groupingBy(
                        cpu ->
                            machine
                                .read(
                                    "/sys/devices/system/cpu/cpu"
                                        + cpu
                                        + "/topology/thread_siblings_list")
                                .orElse(cpu.toString()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    if (cores.size() == 1) {
      cores = cores.get(0).stream().map(List::of).toList();
    }
    int first = cores.size() - Math.min(cores.size() / 2, Math.max(loaders, cores.size() / 3));
    return cores.size() < 2
        ? Optional.empty()
        : Optional.of(
            new CpuSplit(list(cores.subList(0, first)), list(cores.subList(first, cores.size()))));
  }

  private static String list(List<List<Integer>> cores) {
    return Settings.find(KEY)
        .orElseThrow()
        .normalize(
            KEY,
            cores.stream()
                .flatMap(List::stream)
                .map(String::valueOf)
                .collect(Collectors.joining(",")));
  }

  /** A side's settings with its CPUs. */
  public Map<String, String> over(Assignment.Side side, Map<String, String> settings) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.put(KEY, side == Assignment.Side.SERVER ? server : client);
    return all;
  }
}
