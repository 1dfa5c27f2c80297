# Look-ups and walks of 1, 2 and 3 hops, flat out; add --rate for latency at a fixed rate.
# A system-call tax stands in for PTI.
format: 1
title: Graph look-ups and traversals
target: embedded
# One phase at a time can take a crossover, which is far sharper than fresh servers.
workloads:
  - {name: graph, label: lookup, parameters: {phases: lookup}}
  - {name: graph, label: 1-hop, parameters: {phases: 1-hop}}
  - {name: graph, label: 2-hops, parameters: {phases: 2-hops}}
  - {name: graph, label: 3-hops, parameters: {phases: 3-hops}}
duration: 600ms
settings: [syscall-tax=1us]
rounds: 16
published:
  - source: DataStax, Impact of Meltdown Patches to DSE Performance (2018)
    experiment: Look-up by id and 1, 2 and 3 hops, at several rates
    finding: PTI cost under 10%
sizes:
  # Reboots the server: add --server-host and --allow-reboot.
  full:
    baseline: boot:pti=off
    settings: [boot:pti=on]
    target: cassandra:local
    workloads: [graph]
    parameters: {vertices: 100m}
    duration: 10m
    rounds: 4
