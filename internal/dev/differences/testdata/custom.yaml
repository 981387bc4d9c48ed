base: {apiVersion: probe.example.com/v1, kind: Probed, metadata: {name: p}, spec: {}}
at: spec
features:
- {size: 2, big: 2, ratio: 0.5, port: http, tags: [a], rules: [{name: a}]}
- {short: a, long: a.b, ip: 192.0.2.1, cidr: 192.0.2.0/24, time: "2030-01-01T00:00:00Z", wait: 5s, host: a.example.com, uri: "https://example.com/"}
- inner: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b}}}
cases:
- size: -3000000000
- ratio: 1.0e+40
- ip: 192.0.2.010
- cidr: 192.0.02.5/24
- wait: 5 days
- tags: [a, null]
- /metadata.finalizers: [hold]
- /metadata.finalizers: [example.com/hold]
- /metadata.finalizers: [example.com]
- /status: {phase: Done}
