# Writes to a ring of three, with every row on every node. A system-call tax stands in for PTI, and
# Cassandra for ScyllaDB. The three nodes share one machine.
format: 1
title: Writes to three nodes
target: cassandra:local
nodes: 3
target-options: {replication: 3, consistency: LOCAL_QUORUM}
workload: write
settings: [syscall-tax=1us]
# One ring serves all rounds, since three JVMs on one machine take minutes to warm up.
schedule: crossover
duration: 3s
rounds: 12
published:
  - source: ScyllaDB, The Cost of Avoiding a Meltdown (2018)
    experiment: Three ScyllaDB nodes, replication factor 3, 8 billion keys
    finding: 940,522,823 writes with PTI and 953,723,243 without, a cost under 2%
sizes:
  # Reboots the server: add --server-host and --allow-reboot.
  full:
    baseline: boot:pti=off
    settings: [boot:pti=on]
    target-options: {server-heap: 8g}
    parameters: {rows: 8000m}
    concurrency: 1024
    schedule: sequential
    warmup: 5m
    duration: 20m
    rounds: 4
