// An engine's first checks build tables, and make the browser optimise the code that they run.
// A new engine gets that done on made-up objects while the old one still answers.

import type { Connection } from "./connection";

const objects = 200;

const deployment = (n: number) => `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-${n}
  labels:
    app: app-${n}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: app-${n}
  template:
    metadata:
      labels:
        app: app-${n}
    spec:
      containers:
      - name: app
        image: app:1
        ports:
        - containerPort: 80
        env:
        - name: MODE
          value: "on"
        resources:
          limits:
            memory: 64Mi
`;

export async function rehearse(engine: Connection): Promise<void> {
  const name = "rehearsal.yaml";
  const text = Array.from({ length: objects }, (_, n) => deployment(n)).join("");
  await engine.call("Write", { names: [name] }, [{ name, data: new TextEncoder().encode(text) }]);
  await engine.ask("Review", "{}");
}
