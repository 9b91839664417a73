# Not a Deployment: a pod that comes back under its name shows the others that its last start has ended.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tickgate
spec:
  replicas: 3
  serviceName: tickgate-cluster
  # In order, the first pod would wait for ever for a majority.
  podManagementPolicy: Parallel
  # In parallel mode a RollingUpdate would stop a healthy pod while another is unready, and so take
  # the majority away. scripts/roll-out replaces the pods instead.
  updateStrategy:
    type: OnDelete
  template:
    spec:
      serviceAccountName: tickgate
      enableServiceLinks: false
      # The pause below, and up to 30 s for the stop.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        # Or every start would go through all replays.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          # With fewer machines a pod stays Pending, as one machine must never hold the majority.
          minDomains: 3
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tickgate}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tickgate}
      containers:
        - name: tickgate
          image: tickgate
          args: [serve, --config, /etc/tickgate/tickgate.yaml]
          env:
            - name: TICKGATE_CLUSTER_HOST
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            # Not in the settings file, which a pod of an earlier release must still be able to read.
            - {name: TICKGATE_UDP_PORT, value: "7703"}
            # Without a CPU limit, Java would count the machine's cores. The request is rounded up.
            - name: TICKGATE_RUNTIME_EVENT_LOOPS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
            # A new pod gets its share of the matches at once, and one core needs this long to compile for them.
            - {name: TICKGATE_RUNTIME_WARM_UP, value: 15s}
            - {name: TICKGATE_HISTORY_DIRECTORY, value: /var/lib/tickgate/history}
            # Below the volume's limit, which no process can see and for which the pod is evicted.
            - {name: TICKGATE_HISTORY_MAX_BYTES, value: 9GiB}
            # Kept free for each match of the cluster. Set it to what your matches come to.
            - {name: TICKGATE_HISTORY_BYTES_PER_MATCH, value: 2MiB}
            - {name: TICKGATE_REPLAYS_DIRECTORY, value: /var/lib/tickgate/replays}
            - {name: TICKGATE_REPLAYS_MAX_BYTES, value: 8GiB}
            - {name: TICKGATE_CLUSTER_TLS_CERTIFICATE_FILE, value: /etc/tickgate-bus/tls.crt}
            - {name: TICKGATE_CLUSTER_TLS_KEY_FILE, value: /etc/tickgate-bus/tls.key}
            - {name: TICKGATE_CLUSTER_TLS_AUTHORITY_FILE, value: /etc/tickgate-bus/ca.crt}
          ports:
            - {name: tcp, containerPort: 7700}
            - {name: udp, containerPort: 7703, protocol: UDP}
            - {name: ws, containerPort: 7701}
            - {name: admin, containerPort: 7702}
            - {name: hazelcast, containerPort: 5701}
            - {name: bus, containerPort: 5702}
          # The image sizes the heap to 60% of the memory limit. No CPU limit: throttling is jitter.
          resources:
            requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 10Gi}
            limits: {memory: 2Gi}
          startupProbe:
            httpGet: {path: /health/live, port: admin}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /health/live, port: admin}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 4
          readinessProbe:
            httpGet: {path: /health/ready, port: admin}
            # A pod turns ready once it holds its lanes, so a rollout can go on at once.
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          lifecycle:
            # Lets load balancers drop this pod first, so that clients told to move do not land on it again.
            preStop:
              sleep: {seconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/tickgate, readOnly: true}
            - {name: secrets, mountPath: /etc/tickgate-secrets, readOnly: true}
            - {name: bus, mountPath: /etc/tickgate-bus, readOnly: true}
            - {name: history, mountPath: /var/lib/tickgate/history}
            - {name: replays, mountPath: /var/lib/tickgate/replays}
            # Netty unpacks its epoll library here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: tickgate}
        - name: secrets
          secret:
            secretName: tickgate
            defaultMode: 0440
            # Named, so that a pod waits for a missing key instead of crashing.
            items:
              - {key: ticketSecret, path: ticketSecret}
              - {key: adminToken, path: adminToken}
        - name: bus
          secret:
            # You make this one: docs/cluster.md has the commands. Its keys are those that cert-manager writes.
            secretName: tickgate-bus
            defaultMode: 0440
            items:
              - {key: tls.crt, path: tls.crt}
              - {key: tls.key, path: tls.key}
              - {key: ca.crt, path: ca.crt}
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        # A pod that starts copies the history from the others, so this need not outlive it.
        - name: history
          emptyDir: {sizeLimit: 10Gi}
  volumeClaimTemplates:
    - metadata:
        name: replays
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
