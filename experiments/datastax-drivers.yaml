# Three drivers, with only the client's system calls made dearer. The tax stands in for PTI.
# The Python and Node.js drivers must be installed: see docs/other-clients.md.
format: 1
title: Three drivers, client side only
target: embedded
workloads:
  - {name: write, label: java}
  - {name: python-write, label: python}
  - {name: node-write, label: node}
settings: [client:syscall-tax=1us]
# With more in flight, Python's requests queue for so long that slices get long and blunt.
concurrency: 32
duration: 1s
published:
  - source: DataStax, Impact of Meltdown Patches to DSE Performance (2018)
    experiment: Java, Node.js and Python drivers, with only the client machine patched
    finding: >-
      No cost where the client has CPU to spare; single digits for the CPU-bound Node.js and
      Python drivers, of which higher write-coalescing thresholds won back a part
sizes:
  # Does Node's threshold win the cost back? Every arm pays the tax.
  coalescing:
    title: The Node.js driver's coalescing threshold under a system-call tax
    workloads: [node-write]
    concurrency: 128
    baseline: client:syscall-tax=1us
    settings:
      - client:syscall-tax=1us+driver.coalescingThreshold=1
      - client:syscall-tax=1us+driver.coalescingThreshold=1024
      - client:syscall-tax=1us+driver.coalescingThreshold=262144
  full:
    target: cassandra:local
    concurrency: 128
    warmup: 2m
    duration: 2m
    rounds: 10
