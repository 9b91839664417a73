apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tickgate
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: tickgate}
  minReplicas: 5
  maxReplicas: 7
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
