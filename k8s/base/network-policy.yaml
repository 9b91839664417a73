# The cluster's ports have neither authentication nor encryption: this policy is what guards them.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tickgate
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tickgate}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: tcp
        - port: ws
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: tickgate}
      ports:
        - port: hazelcast
        - port: bus
    # For Prometheus. The kubelet's probes need no rule.
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - port: admin
